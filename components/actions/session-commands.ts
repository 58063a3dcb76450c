import { Archive, ArchiveRestore, Eraser, GitFork, Pencil, Pin, PinOff, Trash2 } from "lucide-react";
import type { MenuItem } from "@/components/ui/menu";
import type { SessionSummary } from "@/lib/model/session";
import type { SessionActions } from "./session-actions";

/** What can be done to a session, in groups, for its menu and for the palette. */
export function sessionCommands(session: SessionSummary, actions: SessionActions): MenuItem[][] {
  const { pinned, archived, refused } = session;
  return [
    [
      {
        label: pinned ? "Unpin" : "Pin",
        icon: pinned ? PinOff : Pin,
        refused: refused.pin,
        onSelect: () => actions.pin(session, !pinned),
      },
      { label: "Rename…", icon: Pencil, refused: refused.rename, onSelect: () => actions.rename(session) },
      {
        label: archived ? "Unarchive" : "Archive",
        icon: archived ? ArchiveRestore : Archive,
        refused: refused.archive,
        onSelect: () => actions.archive(session, !archived),
      },
      { label: "Fork", icon: GitFork, refused: refused.fork, onSelect: () => actions.fork(session) },
    ],
    [
      { label: "Clear…", icon: Eraser, refused: refused.clear, onSelect: () => actions.clear(session) },
      {
        label: "Delete…",
        icon: Trash2,
        danger: true,
        refused: refused.delete,
        onSelect: () => actions.remove(session),
      },
    ],
  ];
}
