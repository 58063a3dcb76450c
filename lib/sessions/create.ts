/** The ways in which a web session comes to be: new, forked, duplicated or claimed. */
import type { Engine } from "@/lib/engine/engine";
import { change } from "@/lib/library/journal";
import type { SessionSummary } from "@/lib/model/session";
import type { Permit } from "@/lib/policy/guard";
import type { NewSession } from "@/lib/sources/writer";
import { found, overlaidOf, settingsOf, summaryAfter, transcriptOf, writerOf } from "./context";
import { tidyTitle } from "./marks";

export function create(engine: Engine, session: NewSession): SessionSummary {
  const id = change(engine.library, ({ files }) => writerOf(engine.mounts.primary).create(files, session));
  return summaryAfter(engine, engine.indexer.sync(id));
}

/** From the first `keepCount` messages, or all of them. */
export function fork(engine: Engine, permit: Permit<"fork">, request: { keepCount?: number; title?: string }) {
  const row = found(engine.indexer.sync(permit.facts.id));
  const { session_id, title } = create(engine, {
    ...settingsOf(engine, row),
    title: tidyTitle(request.title ?? "") || `${row.title} (fork)`,
    forkedFrom: row.id,
    messages: transcriptOf(engine, permit).slice(0, request.keepCount),
  });
  return { session_id, title, parent_session_id: row.id };
}

export function duplicate(engine: Engine, permit: Permit<"fork">): SessionSummary {
  const row = found(engine.indexer.sync(permit.facts.id));
  const messages = transcriptOf(engine, permit);
  return create(engine, { ...settingsOf(engine, row), title: `${row.title} (copy)`, messages });
}

/** Writes a sidecar under the session's own id. False if it had one. */
export function claim(engine: Engine, permit: Permit<"claim" | "chat">): boolean {
  const { mount, facts, ids, overlay } = permit;
  const isNew = change(engine.library, ({ files, effects }) => {
    if (!writerOf(mount).claim(files, facts.id, overlaidOf(engine, permit))) return false;
    const tags = overlay.marks?.tags ?? null;
    effects.push({ type: "mark", ids, marks: { pinned: null, archived: null, title: null, tags } });
    return true;
  });
  engine.indexer.refresh(facts.id);
  return isNew;
}
