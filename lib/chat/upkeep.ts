/** Keeps the library's chat records in step with what happens to sessions. */
import { and, eq, inArray, isNotNull } from "drizzle-orm";
import { chats, secrets, turns } from "@/db/library/schema";
import { rowById } from "@/lib/catalog/session-rows";
import type { Engine } from "@/lib/engine/engine";
import { change } from "@/lib/library/journal";
import { isAppError, toFailure } from "@/lib/model/errors";
import { permit } from "@/lib/policy/guard";
import { ChatSession } from "./chat-session";
import type { TurnRecord } from "./records";
import { errorNotice } from "./turn";

const INTERRUPTED = "Threadkeep stopped before this reply was complete.";

const secretsOf = (ids: string[]) => and(eq(secrets.scope, "session"), inArray(secrets.owner, ids));

function settle(engine: Engine, { streamId, sessionId, prompt, repeats, ending }: TurnRecord): void {
  const isComplete = ending?.notice || (ending?.reply && !ending.reply._partial);
  const saved = isComplete ? ending : { ...ending, notice: errorNotice(INTERRUPTED) };
  try {
    new ChatSession(engine, permit(engine, "claim", sessionId)).write((writer, { files, effects }, target) => {
      writer.end(files, target, { streamId, prompt, repeats: repeats ?? 0 }, saved);
      effects.push({ type: "turn-ended", streamId });
    });
  } catch (error) {
    if (!isAppError(error) || error.code !== "not_found") throw error;
    // One that is in Trash may yet come back.
    if (!engine.mounts.locate(sessionId))
      change(engine.library, ({ effects }) => effects.push({ type: "turn-ended", streamId }));
  }
}

/** Saves the turns that a crash, or a file that could not be written, has left in the library. Returns their sessions. */
export function settleTurns(engine: Engine): string[] {
  const begun = engine.library.select().from(turns).where(isNotNull(turns.repeats)).all();
  engine.warnings.delete("turns");
  return begun
    .filter((turn) => !engine.runningTurns.has(turn.sessionId))
    .flatMap((turn) => {
      try {
        settle(engine, turn);
        return turn.sessionId;
      } catch (error) {
        engine.warnings.set("turns", `A reply could not be added to its session yet. ${toFailure(error).error}`);
        return [];
      }
    });
}

export function reviewSecrets(engine: Engine): void {
  const warning = engine.vault.warning();
  if (warning) engine.warnings.set("secrets", warning);
  else engine.warnings.delete("secrets");
}

export function forgetSessions(engine: Engine, ids: string[]): void {
  const { library } = engine;
  library.$client.transaction(() => {
    library.delete(secrets).where(secretsOf(ids)).run();
    library.delete(turns).where(inArray(turns.sessionId, ids)).run();
    library.delete(chats).where(inArray(chats.sessionId, ids)).run();
    library.update(chats).set({ unsent: null }).where(inArray(chats.replaces, ids)).run();
  })();
  reviewSecrets(engine);
}

/** The agent prunes the older ids of a compression chain, so records move to the newest while the link can be seen. */
export function followChains({ library, catalog }: Engine, changed: string[]): void {
  for (const id of changed) {
    const { id: newest = id, aliases } = rowById(catalog, id)?.facts ?? {};
    if (!aliases) continue;
    library.$client.transaction(() => {
      library.update(chats).set({ sessionId: newest }).where(inArray(chats.sessionId, aliases)).run();
      library.update(secrets).set({ owner: newest }).where(secretsOf(aliases)).run();
    })();
  }
}
