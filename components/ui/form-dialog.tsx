import type { ReactNode, SubmitEvent } from "react";
import { Button } from "./button";
import { Dialog, DialogActions } from "./dialog";

interface FormDialogProps {
  title: string;
  /** What the button that submits says. */
  verb: string;
  canSubmit?: boolean;
  onSubmit: (event: SubmitEvent<HTMLFormElement>) => void;
  onClose: () => void;
  children: ReactNode;
}

export function FormDialog({ title, verb, canSubmit = true, onSubmit, onClose, children }: FormDialogProps) {
  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    onSubmit(event);
  }

  return (
    <Dialog title={title} onClose={onClose}>
      <form onSubmit={submit}>
        <div className="space-y-3">{children}</div>
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={!canSubmit}>
            {verb}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
