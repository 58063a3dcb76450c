import { createContext, use, useEffectEvent, useLayoutEffect, useState } from "react";
import type { Matcher } from "@/lib/model/search-query";
import type { SessionDetail } from "@/lib/model/session";

/** Words that are being looked for, and the message that the reader was sent to for them. */
export interface Hit {
  position?: number;
  matcher: Matcher;
}

interface TranscriptState {
  session: SessionDetail;
  hit?: Hit;
  /** What the reader has opened. It outlives the rows, which exist only near the screen. */
  folds: Map<string, boolean>;
}

export const TranscriptContext = createContext<TranscriptState | undefined>(undefined);

export function useTranscript(): TranscriptState {
  const state = use(TranscriptContext);
  if (!state) throw new Error("useTranscript needs a Transcript above it.");
  return state;
}

/** Whether the reader was sent to the message at `position` for words that are in one of these texts. */
export function isHitIn(hit: Hit | undefined, position: number, texts: string[]): boolean {
  return hit?.position === position && texts.some((text) => hit.matcher.ranges(text, 1).length > 0);
}

/** The state of something that folds. It opens by itself each time a hit is inside it. */
export function useFold(
  key: string,
  { holdsHit = false, startsOpen = false } = {},
): [open: boolean, toggle: () => void] {
  const { folds, hit } = useTranscript();
  const [open, setOpen] = useState(holdsHit || (folds.get(key) ?? startsOpen));

  function change(next: boolean) {
    folds.set(key, next);
    setOpen(next);
  }

  const reveal = useEffectEvent(() => change(true));
  useLayoutEffect(() => {
    if (hit && holdsHit) reveal();
  }, [hit, holdsHit]);

  return [open, () => change(!open)];
}
