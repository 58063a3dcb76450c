/** Reads a transcript whose lines are in the order of its messages: in chunks, and on from the last read. */
import type { Fields } from "../fields";
import { tryParseJson } from "../json-file";
import type { Chunk, Findings } from "../source";
import { isPacked } from "./blocks";
import { type Bookmark, bookmarkOf, hasOnlyGrown } from "./bookmark";
import { Draft, type Place } from "./draft";
import { linesOf } from "./lines";

/** A packed file is unpacked from its start for each chunk, so it is read in fewer. */
const CHUNK_BYTES = { plain: 2 ** 21, packed: 2 ** 26 };

/** One agent's way of writing lines. */
export interface Dialect<State extends object> {
  /** A checkpoint made under another edition is ignored. Change it with `State`, or with what lines mean. */
  edition: string;
  initial: State;
  /** Returns what takes each entry of one chunk in turn. */
  parser(draft: Draft<State>): (entry: Fields) => void;
  findings(state: State): Findings;
  /** Finds the entries that replace all before them with a summary. `containing` spares parsing the others. */
  compaction?: { containing: string; test(entry: Fields): boolean };
}

interface Checkpoint<State> {
  edition: string;
  bookmark: Bookmark;
  place: Place<State>;
  compactedUntil: number;
}

function lastCompaction(path: string, from: number, compaction: Dialect<object>["compaction"]): number {
  let last = 0;
  if (!compaction) return last;
  for (const { entry, offset } of linesOf(path, { from, containing: compaction.containing })) {
    if (entry && compaction.test(entry)) last = offset;
  }
  return last;
}

function startOf<State extends object>(path: string, dialect: Dialect<State>, stored?: string): Checkpoint<State> {
  const { edition, initial, compaction } = dialect;
  const bookmark = bookmarkOf(path);
  const earlier = tryParseJson(stored) as Checkpoint<State> | undefined;
  if (earlier?.edition === edition && hasOnlyGrown(path, earlier.bookmark)) {
    const hasGrown = bookmark.size > earlier.bookmark.size;
    // A new compaction changes every message before it.
    const isStale = hasGrown && lastCompaction(path, earlier.place.offset, compaction) > earlier.compactedUntil;
    if (!isStale) return { ...earlier, bookmark };
  }
  const place = { offset: 0, position: 0, state: initial };
  return { edition, bookmark, place, compactedUntil: lastCompaction(path, 0, compaction) };
}

export function readTranscript<State extends object>(path: string, dialect: Dialect<State>, stored?: string): Chunk {
  const start = startOf(path, dialect, stored);
  const { offset: from, position } = start.place;
  const limit = from + (isPacked(path) ? CHUNK_BYTES.packed : CHUNK_BYTES.plain);
  const draft = new Draft(start.place, start.compactedUntil);
  const take = dialect.parser(draft);

  let more = false;
  for (const line of linesOf(path, { from })) {
    more = line.offset > limit && draft.resumePlace.offset > limit;
    if (more) break;
    draft.beginLine(line.offset);
    if (line.entry) take(line.entry);
    else draft.divide({ kind: "gap", text: line.damage });
  }

  const place = draft.resumePlace;
  return {
    from: position,
    messages: more ? draft.messages.slice(0, place.position - position) : draft.finish(),
    findings: dialect.findings(draft.state),
    checkpoint: JSON.stringify({ ...start, place }),
    more,
  };
}
