import { type SubmitEvent, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Input } from "@/components/ui/field";
import type { SessionSummary } from "@/lib/model/session";

interface RenameDialogProps {
  session: SessionSummary;
  onSave: (title: string) => void;
  onClose: () => void;
}

export function RenameDialog({ session, onSave, onClose }: RenameDialogProps) {
  const [draft, setDraft] = useState(session.title);
  const title = draft.trim();

  function submit(event: SubmitEvent) {
    event.preventDefault();
    onClose();
    if (title !== session.title) onSave(title);
  }

  return (
    <Dialog title="Rename session" onClose={onClose}>
      <form onSubmit={submit}>
        <Input
          data-autofocus
          aria-label="Title"
          className="w-full"
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
          onFocus={(event) => event.target.select()}
        />
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={!title}>
            Rename
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
