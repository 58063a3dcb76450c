/** Delete moves a session to Trash. */

import { randomUUID } from "node:crypto";
import { type SessionRow, UNREAD } from "@/db/catalog/schema";
import { rowById } from "@/lib/catalog/session-rows";
import type { Engine } from "@/lib/engine/engine";
import { change, type Draft } from "@/lib/library/journal";
import { now } from "@/lib/model/time";
import type { Permit } from "@/lib/policy/guard";
import { found } from "./context";
import { warnOfRival } from "./rivals";

/** Its message count must be exact, because Trash flags a session that has more later. */
function countedRow({ catalog, indexer }: Engine, { facts }: Permit<"delete">): SessionRow {
  const known = rowById(catalog, facts.id);
  if (known?.fingerprint === facts.fingerprint && known.unread === UNREAD.no) return known;
  try {
    return found(indexer.sync(facts.id));
  } catch {
    // A session that cannot be read can still be deleted.
    return found(rowById(catalog, facts.id));
  }
}

/** For a change that covers many sessions at once. Returns the Trash id. Refresh the session afterwards. */
export function draftDelete(engine: Engine, { files, effects }: Draft, permit: Permit<"delete">): string {
  const { mount, facts, ids } = permit;
  const { title, messageCount } = countedRow(engine, permit);
  const id = randomUUID();
  if (facts.kind !== "foreign") mount.source.writer?.trash(files, facts.id);
  if (facts.claimed) warnOfRival(engine);
  effects.push({
    type: "delete",
    ids,
    entry: { id, kind: "session", sessionId: facts.id, title, messageCount, createdAt: now() },
  });
  return id;
}

export function deleteSession(engine: Engine, permit: Permit<"delete">): { trash_id: string } {
  const trashId = change(engine.library, (draft) => draftDelete(engine, draft, permit));
  engine.indexer.refresh(permit.facts.id);
  return { trash_id: trashId };
}
