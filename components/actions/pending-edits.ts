/**
 * A change shows at once by being laid over the server's data for as long as it is under way. No cache is edited, so
 * a failure needs no undoing, and a reply that left before the change cannot overwrite it.
 */
import { useMutationState } from "@tanstack/react-query";
import { useMemo } from "react";
import type { SessionSummary } from "@/lib/model/session";

export type Edit = Partial<Pick<SessionSummary, "title" | "pinned" | "archived" | "tags" | "message_count">> & {
  deleted?: true;
};

export interface PendingChange {
  sessionId: string;
  edit?: Edit;
}

/** The key of every mutation whose variables are a `PendingChange`. */
export const SESSION_CHANGE = ["session-change"];

/** What is being changed right now, by session id. */
export function usePendingEdits(): ReadonlyMap<string, Edit> {
  const changes = useMutationState({
    filters: { mutationKey: SESSION_CHANGE, status: "pending" },
    select: (mutation) => mutation.state.variables as PendingChange,
  });
  return useMemo(() => {
    const edits = new Map<string, Edit>();
    for (const { sessionId, edit } of changes) edits.set(sessionId, { ...edits.get(sessionId), ...edit });
    return edits;
  }, [changes]);
}

/** The session as it will be once the changes under way have succeeded. */
export function useEdited<Session extends SessionSummary>(session: Session): Session {
  const edit = usePendingEdits().get(session.session_id);
  return useMemo(() => (edit ? { ...session, ...edit } : session), [session, edit]);
}
