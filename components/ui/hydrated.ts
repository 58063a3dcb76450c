import { useSyncExternalStore } from "react";

const neverChanges = () => () => {};

/** False on the server and in the first render, which must agree although only the browser knows its clock and keys. */
export function useHydrated(): boolean {
  return useSyncExternalStore(
    neverChanges,
    () => true,
    () => false,
  );
}
