"use client";

import { createContext, type ReactNode, use, useMemo, useState } from "react";
import type { SessionSummary } from "@/lib/model/session";
import { CutDialog, DeleteDialog } from "./removal-dialogs";
import { RenameDialog } from "./rename-dialog";
import { type SessionChanges, useSessionChanges } from "./session-changes";
import { TagsDialog } from "./tags-dialog";

function sessionActions(changes: SessionChanges, show: (dialog: ReactNode) => void) {
  const onClose = () => show(null);
  const askToCut = (session: SessionSummary, keepCount?: number) =>
    show(
      <CutDialog
        session={session}
        keepCount={keepCount}
        onConfirm={() => changes.cut(session, keepCount)}
        onClose={onClose}
      />,
    );

  return {
    pin: changes.pin,
    archive: changes.archive,
    fork: changes.fork,
    restore: changes.restore,
    rename: (session: SessionSummary) =>
      show(<RenameDialog session={session} onSave={(title) => changes.rename(session, title)} onClose={onClose} />),
    tag: (session: SessionSummary) =>
      show(<TagsDialog session={session} onSave={(tags) => changes.tag(session, tags)} onClose={onClose} />),
    clear: (session: SessionSummary) => askToCut(session),
    truncate: (session: SessionSummary, keepCount: number) => askToCut(session, keepCount),
    remove: (session: SessionSummary) =>
      show(<DeleteDialog session={session} onConfirm={() => changes.remove(session)} onClose={onClose} />),
  };
}

export type SessionActions = ReturnType<typeof sessionActions>;

const Context = createContext<SessionActions | null>(null);

export function SessionActionsProvider({ children }: { children: ReactNode }) {
  const changes = useSessionChanges();
  const [dialog, setDialog] = useState<ReactNode>(null);
  const actions = useMemo(() => sessionActions(changes, setDialog), [changes]);
  return (
    <Context value={actions}>
      {children}
      {dialog}
    </Context>
  );
}

/** What the user can do to a session. Each action asks what it must, reports its own failure and offers Undo. */
export function useSessionActions(): SessionActions {
  const actions = use(Context);
  if (!actions) throw new Error("useSessionActions needs a SessionActionsProvider above it.");
  return actions;
}
