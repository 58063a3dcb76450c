/** Finds the Trash entry that a request means. */
import { eq, inArray } from "drizzle-orm";
import type { z } from "zod";
import { tombstones, trash } from "@/db/library/schema";
import type { Engine } from "@/lib/engine/engine";
import { AppError } from "@/lib/model/errors";
import type { trashRequest } from "@/lib/model/requests";
import { idsOf } from "@/lib/sources/mounts";

export type TrashRow = typeof trash.$inferSelect;
export type TrashRequest = z.output<typeof trashRequest>;

/** A session is found by any of its ids, even one that it gained while in Trash. */
export function findEntry({ library, mounts }: Engine, request: TrashRequest): TrashRow | undefined {
  if ("trash_id" in request) return library.select().from(trash).where(eq(trash.id, request.trash_id)).get();
  const byIds = (ids: string[]) =>
    library
      .select({ entry: trash })
      .from(tombstones)
      .innerJoin(trash, eq(trash.id, tombstones.trashId))
      .where(inArray(tombstones.sessionId, ids))
      .get()?.entry;
  const id = request.session_id;
  return byIds([id]) ?? byIds(idsOf(mounts.locate(id)?.facts ?? { id }));
}

/** An entry that can still be previewed and restored. */
export function intactEntry(engine: Engine, request: TrashRequest): TrashRow {
  const entry = findEntry(engine, request);
  if (!entry) throw new AppError("not_found", "This is not in Trash.");
  if (entry.erasing) throw new AppError("conflict", "This is being erased, and cannot be brought back.");
  return entry;
}
