import { createContext, use, useEffectEvent, useLayoutEffect, useState } from "react";
import type { Matcher } from "@/lib/model/search-query";
import type { SessionDetail } from "@/lib/model/session";

/** Words that are being looked for, and the message that the reader was sent to for them. */
export interface Hit {
  position?: number;
  matcher: Matcher;
}

interface Reading {
  /** Who the replies are from. */
  agent: string;
  /** Absent where messages are shown apart from any open session, as in Trash. */
  session?: SessionDetail;
  hit?: Hit;
  /** What the reader has opened. It outlives the rows, which exist only near the screen. */
  folds: Map<string, boolean>;
}

export const TranscriptContext = createContext<Reading | undefined>(undefined);

/** For what draws a message, wherever that is. */
export function useReading(): Reading {
  const reading = use(TranscriptContext);
  if (!reading) throw new Error("useReading needs a TranscriptContext above it.");
  return reading;
}

/** For what exists only in the transcript of an open session. */
export function useTranscript(): { session: SessionDetail } {
  const { session } = useReading();
  if (!session) throw new Error("useTranscript needs a Transcript above it.");
  return { session };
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
  const { folds, hit } = useReading();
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
