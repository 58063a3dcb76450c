/** How a transcript moves: to where it is sent, after the end while the reader is there, and otherwise not at all. */
import { useVirtualizer, type Virtualizer } from "@tanstack/react-virtual";
import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { usePainted } from "@/components/ui/painted";
import type { Row } from "./rows";

/** A place to go to. Each new object is a new order; one without a position means the transcript's usual place. */
export interface Target {
  position?: number;
}

export type TranscriptList = Virtualizer<HTMLElement, HTMLElement>;

const ESTIMATED_ROW_PX = 72;
const TOP_MARGIN_PX = 16;
const NEAR_END_PX = 40;
const REST_MS = 250;

/** Time for what was unfolded or jumped to to arrive and take its size. */
const SETTLE_MS = 400;

/**
 * A list with an item for each position, loaded or not, and one more for what follows the last message. So the
 * scrollbar spans the whole session, and appending or loading never renumbers anything.
 */
export function useTranscriptList(scroller: RefObject<HTMLElement | null>, count: number, opensAt: number | undefined) {
  // The list holds the end in view as rows grow. That would push away what the reader has just opened or been sent to.
  const [pause, setPause] = useState(opensAt === undefined ? undefined : {});
  useEffect(() => {
    if (!pause) return;
    const timer = setTimeout(() => setPause(undefined), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [pause]);

  const isPainted = usePainted();
  const list: TranscriptList = useVirtualizer({
    count: count + 1,
    getScrollElement: () => scroller.current,
    estimateSize: () => ESTIMATED_ROW_PX,
    initialOffset: Math.min(opensAt ?? count, count) * ESTIMATED_ROW_PX,
    // The first frame draws only what can be seen.
    overscan: isPainted ? 6 : 0,
    paddingStart: TOP_MARGIN_PX,
    scrollPaddingStart: TOP_MARGIN_PX,
    anchorTo: pause ? "start" : "end",
    followOnAppend: true,
    scrollEndThreshold: NEAR_END_PX,
  });
  // Text above the screen settles from plain into Markdown, which must not move what is on it, even going upwards.
  list.shouldAdjustScrollPositionOnItemSizeChange = ({ key, start, end }) => {
    const isArriving = !list.itemSizeCache.has(key) || list.scrollDirection === "backward";
    return isArriving ? start < (list.scrollOffset ?? 0) : end <= (list.scrollOffset ?? 0);
  };

  useEndThroughShrinking(scroller);

  return { list, letGoOfEnd: () => setPause({}) };
}

/** A composer that arrives or grows, or a phone's keyboard, takes room from below. A reader at the end stays there. */
function useEndThroughShrinking(scroller: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    const element = scroller.current;
    if (!element) return;
    let height = element.clientHeight;
    const observer = new ResizeObserver(() => {
      const wasAtEnd = element.scrollHeight - element.scrollTop - height <= NEAR_END_PX;
      if (wasAtEnd && element.clientHeight < height) element.scrollTop = element.scrollHeight;
      height = element.clientHeight;
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [scroller]);
}

/** Goes to a position at once, and again when its row has arrived and says where it is drawn. */
export function useJump(
  list: TranscriptList,
  order: Target,
  position: number | undefined,
  row: Row | undefined,
  onJump: () => void,
) {
  const carriedOut = useRef<Target>(undefined);
  const jump = useEffectEvent(() => {
    if (position === undefined) return list.scrollToEnd();
    onJump();
    list.scrollToIndex(row?.shownAt ?? position, { align: "start" });
  });

  const isFinal = position === undefined || row !== undefined;
  useLayoutEffect(() => {
    if (carriedOut.current === order) return;
    if (isFinal) carriedOut.current = order;
    jump();
  }, [order, isFinal]);
}

/** The first row that shows, or nothing at the end. */
export function readingPosition(list: TranscriptList): number | undefined {
  if (list.isAtEnd()) return undefined;
  return list.getVirtualItemForOffset((list.scrollOffset ?? 0) + TOP_MARGIN_PX + 1)?.index;
}

/** Calls back when scrolling has come to rest, or sooner if a click or a key might be about to leave the page. */
export function useRest(scroller: RefObject<HTMLElement | null>, onRest: () => void): void {
  const rest = useEffectEvent(onRest);
  useEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true, passive: true };
    let timer: number | undefined;

    function restNow(event?: Event) {
      if (timer === undefined || (event instanceof KeyboardEvent && event.repeat)) return;
      clearTimeout(timer);
      timer = undefined;
      rest();
    }
    function restLater() {
      clearTimeout(timer);
      timer = window.setTimeout(restNow, REST_MS);
    }

    scroller.current?.addEventListener("scroll", restLater, options);
    for (const type of ["pointerdown", "keydown"]) window.addEventListener(type, restNow, options);
    // Back has changed the address already: the old position must not be written into it.
    window.addEventListener("popstate", () => clearTimeout(timer), options);
    return () => {
      clearTimeout(timer);
      listening.abort();
    };
  }, [scroller]);
}
