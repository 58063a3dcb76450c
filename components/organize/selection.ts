/** Which rows of the sidebar are selected. It is in the first download, so all else about a selection is not here. */
import { useSyncExternalStore } from "react";

const NONE: ReadonlySet<string> = new Set();
const listeners = new Set<() => void>();
let selected = NONE;
let anchor = "";

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function select(ids: Iterable<string>): void {
  selected = new Set(ids);
  for (const listener of listeners) listener();
}

export function toggleSelected(id: string): void {
  anchor = id;
  select(selected.has(id) ? [...selected].filter((each) => each !== id) : [...selected, id]);
}

/** Adds the rows from the last one that was picked to this one. */
export function extendSelection(id: string, order: string[]): void {
  const to = order.indexOf(id);
  const from = selected.size > 0 && order.includes(anchor) ? order.indexOf(anchor) : to;
  anchor = id;
  select([...selected, ...order.slice(Math.min(from, to), Math.max(from, to) + 1)]);
}

export function useSelection(): ReadonlySet<string> {
  return useSyncExternalStore(
    subscribe,
    () => selected,
    () => NONE,
  );
}
