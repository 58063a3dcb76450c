/**
 * A change shows at once by being laid over the server's data for as long as it is under way. No cache is edited, so
 * a failure needs no undoing, and a reply that left before the change cannot overwrite it.
 */
import { useMutation, useMutationState, useQueryClient } from "@tanstack/react-query";
import { useMemo } from "react";
import { unreachable } from "@/components/api/http";
import { queryKeys } from "@/components/api/keys";
import { type Result, unwrap } from "@/lib/model/errors";
import type { SessionSummary } from "@/lib/model/session";

export type Edit = Partial<Pick<SessionSummary, "title" | "pinned" | "archived" | "tags" | "message_count">> & {
  deleted?: true;
};

interface Change<T> {
  sessionId: string;
  edit?: Edit;
  send: () => Promise<Result<T>>;
}

const mutationKey = ["session-change"];

/** Sends a change, and settles once the lists and the session have been fetched again. */
export function useChange(): <T>(change: Change<T>) => Promise<T> {
  const client = useQueryClient();
  const { mutateAsync } = useMutation({
    mutationKey,
    async mutationFn({ sessionId, edit, send }: Change<unknown>) {
      const result = await send().catch((error) => {
        throw unreachable(error);
      });
      const value = unwrap(result);
      client.removeQueries({ queryKey: queryKeys.lists(), type: "inactive" });
      await client.cancelQueries({ queryKey: queryKeys.lists() });
      await Promise.all([
        client.invalidateQueries({ queryKey: queryKeys.lists() }),
        client.invalidateQueries({
          queryKey: queryKeys.session(sessionId),
          refetchType: edit?.deleted ? "none" : "active",
        }),
      ]);
      return value;
    },
  });
  return mutateAsync as <T>(change: Change<T>) => Promise<T>;
}

/** What is being changed right now, by session id. */
export function usePendingEdits(): ReadonlyMap<string, Edit> {
  const changes = useMutationState({
    filters: { mutationKey, status: "pending" },
    select: (mutation) => mutation.state.variables as Change<unknown>,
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
