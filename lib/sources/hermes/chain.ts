/** Follows compression both ways, from one id to all the segments of its session. */
import type { KnownChains } from "../source";
import type { RowMark } from "./agent/queries";
import type { Sidecar } from "./web/folder";
import { snapshotParentOf } from "./web/store";

/** One id of a session. Compression starts a new one. It has a row, a sidecar, both or, once pruned, neither. */
export interface Segment {
  id: string;
  mark?: RowMark;
  sidecar?: Sidecar;
}

export interface Links {
  /** Undefined for an id that cannot be part of this chain. */
  segmentAt(id: string | undefined): Segment | undefined;
  /** The id that its row or its sidecar is carried on by. */
  continuationOf(segment: Segment): string | undefined;
  known?: KnownChains;
}

export const isStored = ({ mark, sidecar }: Segment) => mark !== undefined || sidecar !== undefined;

const parentIdOf = ({ mark, sidecar }: Segment) => mark?.compressedParent ?? (sidecar && snapshotParentOf(sidecar));

function after(links: Links, segment: Segment): Segment | undefined {
  const { id, mark, sidecar } = segment;
  const stored = links.segmentAt(links.continuationOf(segment));
  if (stored && parentIdOf(stored) === id) return stored;

  // What was seen earlier counts only where the stores can no longer say: a row has gone, and no snapshot is involved.
  const known = sidecar?.head?.isSnapshot ? undefined : links.segmentAt(links.known?.after(id));
  return !mark || (mark.compressed && known?.sidecar && !known.mark) ? known : undefined;
}

function before(links: Links, segment: Segment): Segment | undefined {
  return [parentIdOf(segment), links.known?.before(segment.id)]
    .map((id) => links.segmentAt(id))
    .find((parent) => parent && after(links, parent)?.id === segment.id);
}

/** Undefined if the way leads round in a loop. */
function walk(start: Segment, step: (segment: Segment) => Segment | undefined): Segment[] | undefined {
  const passed = new Map([[start.id, start]]);
  for (let next = step(start); next; next = step(next)) {
    if (passed.has(next.id)) return undefined;
    passed.set(next.id, next);
  }
  return [...passed.values()];
}

/** Oldest first. A loop has no newest id, so each of its segments stands alone. */
export function chainFrom(start: Segment, links: Links): Segment[] {
  const later = walk(start, (segment) => after(links, segment));
  const earlier = later && walk(start, (segment) => before(links, segment));
  return later && earlier ? [...earlier.slice(1).reverse(), ...later] : [start];
}

/** The ids that were once seen in one chain with this one. */
export function knownRelatives(id: string, known: KnownChains | undefined): string[] {
  const ids = new Set([id]);
  for (const each of ids) for (const other of [known?.before(each), known?.after(each)]) if (other) ids.add(other);
  return [...ids].slice(1);
}
