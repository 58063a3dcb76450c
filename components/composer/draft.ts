import { useCallback, useSyncExternalStore } from "react";

const STORAGE_PREFIX = "threadkeep.draft.";
const drafts = new Map<string, string>();
const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** Storage can be switched off or full, and a draft then lasts as long as the page. */
function withStorage<T>(work: (storage: Storage) => T): T | undefined {
  try {
    return work(sessionStorage);
  } catch {
    return undefined;
  }
}

export function draftOf(key: string): string {
  return drafts.get(key) ?? withStorage((storage) => storage.getItem(STORAGE_PREFIX + key)) ?? "";
}

export function saveDraft(key: string, text: string): void {
  drafts.set(key, text);
  withStorage((storage) =>
    text ? storage.setItem(STORAGE_PREFIX + key, text) : storage.removeItem(STORAGE_PREFIX + key),
  );
  for (const listener of listeners) listener();
}

/** What has been typed for one session. It belongs to the tab, and outlives a reload. */
export function useDraft(key: string): [string, (text: string) => void] {
  const text = useSyncExternalStore(
    subscribe,
    () => draftOf(key),
    () => "",
  );
  return [text, useCallback((typed: string) => saveDraft(key, typed), [key])];
}

let successor: string | undefined;

/** Names the session that a new chat has become, whose composer takes the focus over. */
export function handOver(id: string | undefined): void {
  successor = id;
}

export const isHandedOver = (id: string) => id === successor;
