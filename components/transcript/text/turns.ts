/** Spreads costly drawing over frames, so that a screenful of long messages never blocks scrolling. */
import { useEffect, useState } from "react";

/** How long one task may go on starting more work. */
const BUDGET_MS = 20;

let taskStart: number | undefined;
const waiting = new Set<() => void>();
let isScheduled = false;

function hasTimeLeft(): boolean {
  if (taskStart === undefined) {
    taskStart = performance.now();
    setTimeout(() => {
      taskStart = undefined;
    });
  }
  return performance.now() - taskStart < BUDGET_MS;
}

function serveNextFrame(): void {
  if (isScheduled || waiting.size === 0) return;
  isScheduled = true;
  requestAnimationFrame(() => {
    isScheduled = false;
    const [next] = waiting;
    if (next && waiting.delete(next)) next();
    serveNextFrame();
  });
}

/** True at once while the current task has time to spare, and otherwise in a later frame that the caller has to itself. */
export function useTurn(): boolean {
  const [hasTurn, setHasTurn] = useState(hasTimeLeft);
  useEffect(() => {
    if (hasTurn) return;
    const take = () => setHasTurn(true);
    waiting.add(take);
    serveNextFrame();
    return () => void waiting.delete(take);
  }, [hasTurn]);
  return hasTurn;
}
