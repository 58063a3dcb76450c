import { useState } from "react";
import { Input } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { SessionSummary } from "@/lib/model/session";

interface RenameDialogProps {
  session: SessionSummary;
  onSave: (title: string) => void;
  onClose: () => void;
}

export function RenameDialog({ session, onSave, onClose }: RenameDialogProps) {
  const [draft, setDraft] = useState(session.title);
  const title = draft.trim();

  function submit() {
    onClose();
    if (title !== session.title) onSave(title);
  }

  return (
    <FormDialog title="Rename session" verb="Rename" canSubmit={title !== ""} onSubmit={submit} onClose={onClose}>
      <Input
        data-autofocus
        aria-label="Title"
        className="w-full"
        value={draft}
        onChange={(event) => setDraft(event.target.value)}
        onFocus={(event) => event.target.select()}
      />
    </FormDialog>
  );
}
