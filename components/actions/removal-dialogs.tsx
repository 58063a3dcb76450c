import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { treeQuery } from "@/components/session/queries";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { DialogSubject } from "@/components/ui/dialog";
import { formatCount } from "@/components/ui/format";
import type { SessionSummary } from "@/lib/model/session";

interface RemovalProps {
  session: SessionSummary;
  onConfirm: () => void;
  onClose: () => void;
}

function RemovalDialog({ session, children, ...props }: RemovalProps & { verb: string; children: ReactNode }) {
  return (
    <ConfirmDialog title={`${props.verb} this session?`} {...props}>
      <DialogSubject>{session.title}</DialogSubject>
      <p className="text-muted">{children} You can undo this, or restore from Trash later.</p>
    </ConfirmDialog>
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
