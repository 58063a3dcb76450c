import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { treeQuery } from "@/components/session/queries";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { formatCount } from "@/components/ui/format";
import type { SessionSummary } from "@/lib/model/session";

interface RemovalProps {
  session: SessionSummary;
  onConfirm: () => void;
  onClose: () => void;
}

function RemovalDialog({
  verb,
  session,
  onConfirm,
  onClose,
  children,
}: RemovalProps & { verb: string; children: ReactNode }) {
  function confirm() {
    onClose();
    onConfirm();
  }

  return (
    <Dialog title={`${verb} this session?`} onClose={onClose}>
      <p className="wrap-anywhere mb-3 rounded-md border bg-surface px-3 py-2 font-medium">{session.title}</p>
      <p className="text-muted">{children} You can undo this, or restore from Trash later.</p>
      <DialogActions>
        <Button onClick={onClose}>Cancel</Button>
        <Button data-autofocus variant="danger" onClick={confirm}>
          {verb}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

export function DeleteDialog(props: RemovalProps) {
  const { session_id, message_count, child_count, agent } = props.session;
  // A row counts only its own subagents, but theirs go too.
  const tree = useQuery({ ...treeQuery(session_id), enabled: child_count > 0 }).data?.sessions;
  const subagents = tree ? tree.length - 1 : child_count;
  return (
    <RemovalDialog verb="Delete" {...props}>
      It moves to Trash with its {formatCount(message_count, "message")}
      {subagents > 0 && ` and ${formatCount(subagents, "subagent")}`}. Nothing is erased from {agent}.
    </RemovalDialog>
  );
}

/** Without a `keepCount`, all messages go. */
export function CutDialog({ keepCount, ...props }: RemovalProps & { keepCount?: number }) {
  const removed = formatCount(props.session.message_count - (keepCount ?? 0), "message");
  return (
    <RemovalDialog verb={keepCount === undefined ? "Clear" : "Truncate"} {...props}>
      {keepCount
        ? `This moves the last ${removed} to Trash and keeps the first ${formatCount(keepCount, "message")}.`
        : `This moves its ${removed} to Trash and leaves the session empty.`}
    </RemovalDialog>
  );
}
