import type { ReactNode } from "react";
import { Button } from "./button";
import { Dialog, DialogActions } from "./dialog";

interface ConfirmDialogProps {
  title: string;
  verb: string;
  /** It cannot be undone, so the focus starts on the way out and Enter does not do it by accident. */
  isFinal?: boolean;
  onConfirm: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** Asks before something is removed. It closes on either answer. */
export function ConfirmDialog({ title, verb, isFinal, onConfirm, onClose, children }: ConfirmDialogProps) {
  function confirm() {
    onClose();
    onConfirm();
  }

  return (
    <Dialog title={title} onClose={onClose}>
      {children}
      <DialogActions>
        <Button data-autofocus={isFinal || undefined} onClick={onClose}>
          Cancel
        </Button>
        <Button data-autofocus variant="danger" onClick={confirm}>
          {verb}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
