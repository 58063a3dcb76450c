/** Reads a transcript in chunks, and on from the last read. */
import { asText, type Fields } from "../../fields";
import { tryParseJson } from "../../json-file";
import { Draft, type Place } from "../../jsonl/draft";
import type { Chunk, Findings } from "../../source";
import { toHeader } from "../header";
import type { Stored } from "../stores/stored";
import { continues, isKnown, isSide, NO_SURVEY, type Survey, survey } from "./branch";
import { countUsage, type Progress, takeEntry } from "./entries";
import type { IdOfKey } from "./tools";

/** A checkpoint made under another edition is ignored. Change it with `Progress`, or with what entries mean. */
const EDITION = 1;

interface Checkpoint {
  edition: number;
  bookmark: unknown;
  surveyed: Survey;
  place: Place<Progress>;
}

function beginning(bookmark: unknown, surveyed: Survey): Checkpoint {
  const state = { tipId: surveyed.tipId, inputTokens: 0, outputTokens: 0, costUsd: 0 };
  return { edition: EDITION, bookmark, surveyed, place: { offset: 0, position: 0, state } };
}

function findingsOf(stored: Stored, { model, state, inputTokens, outputTokens, costUsd }: Progress): Findings {
  const indexed = stored.entry()?.state;
  return {
    model,
    // The gateway can leave `running` behind after a provider's error.
    state: indexed === "running" && state === "failed" ? state : (indexed ?? state),
    inputTokens: inputTokens || undefined,
    outputTokens: outputTokens || undefined,
    // Zero is what a model without a price costs.
    costUsd: costUsd || undefined,
  };
}

function take(entry: Fields, draft: Draft<Progress>, { end, abandoned }: Survey, idOfKey: IdOfKey): void {
  const { state, offset } = draft;
  if (entry.type === "session") {
    if (entry.parentSession) state.forkedAt = toHeader(entry).startedAt;
  } else if (isKnown(entry)) {
    countUsage(entry, state);
    const isOff = offset < end ? abandoned.some(([first, last]) => first <= offset && offset <= last) : isSide(entry);
    if (isOff) return;
    if (offset >= end) state.tipId = asText(entry.id);
    takeEntry(entry, draft, idOfKey);
  } else if (entry.type !== "leaf") {
    draft.markUnknown(entry.type);
  }
}

/** Undefined on meeting an entry that changes what came before it. */
function readFrom(start: Checkpoint, stored: Stored, idOfKey: IdOfKey): Chunk | undefined {
  const { surveyed, place: first } = start;
  const limit = first.offset + stored.log.chunkSpan;
  const draft = new Draft(first, surveyed.compactedUntil);
  let more = false;
  for (const { entry, damage, offset } of stored.log.lines({ from: first.offset })) {
    more = offset > limit && draft.resumePlace.offset > limit;
    if (more) break;
    if (entry && offset >= surveyed.end && !continues(entry, draft.state.tipId)) return undefined;
    draft.beginLine(offset);
    if (entry) take(entry, draft, surveyed, idOfKey);
    else draft.markDamage(damage);
  }

  const place = draft.resumePlace;
  return {
    from: first.position,
    messages: more ? draft.messages.slice(0, place.position - first.position) : draft.finish(),
    findings: findingsOf(stored, draft.state),
    checkpoint: JSON.stringify({ ...start, place }),
    more,
  };
}

export function readChunk(stored: Stored, idOfKey: IdOfKey, checkpoint?: string): Chunk {
  const { log } = stored;
  const bookmark = log.bookmark();
  const earlier = tryParseJson(checkpoint) as Checkpoint | undefined;
  const canGoOn = earlier?.edition === EDITION && log.hasOnlyGrown(earlier.bookmark);
  let chunk = readFrom(canGoOn ? { ...earlier, bookmark } : beginning(bookmark, NO_SURVEY), stored, idOfKey);
  // A long transcript has most likely been compacted, and finding that out late would mean indexing it twice.
  if (!canGoOn && chunk?.more) chunk = undefined;
  // A second survey is needed only if such an entry is written during the first.
  while (!chunk) chunk = readFrom(beginning(bookmark, survey(log.lines())), stored, idOfKey);
  return chunk;
}
