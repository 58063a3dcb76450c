import { setImmediate as nextTurn } from "node:timers/promises";

const SLICE_MS = 25;

/**
 * Takes the values of a slow search while letting other requests through. It ends early, before the next value,
 * when the client has gone.
 */
export async function paced<T>(steps: Iterable<T>, signal: AbortSignal | undefined, take: (step: T) => boolean) {
  let sliceEnd = performance.now() + SLICE_MS;
  for (const step of steps) {
    if (!take(step)) return;
    if (performance.now() < sliceEnd) continue;
    await nextTurn();
    if (signal?.aborted) return;
    sliceEnd = performance.now() + SLICE_MS;
  }
}
