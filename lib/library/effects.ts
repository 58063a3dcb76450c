/** What an action does to the library. It is plain data, so that the journal can finish the action after a crash. */
import { eq, inArray } from "drizzle-orm";
import { cuts, marks, tombstones, trash } from "@/db/library/schema";
import { now } from "@/lib/model/time";
import type { Library } from "./database";

type TrashRow = typeof trash.$inferInsert;
export type MarkValues = Omit<typeof marks.$inferSelect, "sessionId" | "updatedAt">;

export type Effect =
  /** Replaces the marks of one session, under all its ids. */
  | { type: "mark"; ids: string[]; marks: MarkValues }
  | { type: "delete"; entry: TrashRow; ids: string[] }
  | { type: "cut"; entry: TrashRow; keys: string[] }
  /** Takes an entry out of Trash, and lifts its tombstones or its cut. */
  | { type: "restore"; trashId: string }
  /** Takes an entry out of Trash. Its cut stays in force. */
  | { type: "dismiss"; trashId: string };

export function applyEffect(library: Library, effect: Effect): void {
  switch (effect.type) {
    case "mark": {
      library.delete(marks).where(inArray(marks.sessionId, effect.ids)).run();
      if (Object.values(effect.marks).every((value) => value === null)) break;
      const updatedAt = now();
      const rows = effect.ids.map((sessionId) => ({ ...effect.marks, sessionId, updatedAt }));
      library.insert(marks).values(rows).run();
      break;
    }
    case "delete": {
      const rows = effect.ids.map((sessionId) => ({ sessionId, trashId: effect.entry.id }));
      library.insert(trash).values(effect.entry).run();
      library.insert(tombstones).values(rows).onConflictDoNothing().run();
      break;
    }
    case "cut":
      library.insert(trash).values(effect.entry).run();
      library.insert(cuts).values({ id: effect.entry.id, sessionId: effect.entry.sessionId, keys: effect.keys }).run();
      break;
    case "restore":
      library.delete(trash).where(eq(trash.id, effect.trashId)).run();
      library.delete(tombstones).where(eq(tombstones.trashId, effect.trashId)).run();
      library.delete(cuts).where(eq(cuts.id, effect.trashId)).run();
      break;
    case "dismiss":
      library.delete(trash).where(eq(trash.id, effect.trashId)).run();
      break;
  }
}
