import { ArrowDown } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, useEffect, useMemo, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { lazyModule } from "@/components/ui/lazy-module";
import { Skeleton } from "@/components/ui/loading";
import type { SessionDetail } from "@/lib/model/session";
import { type Hit, TranscriptContext } from "./context";
import { MessageRow } from "./message-row";
import { readingPosition, type Target, useJump, useRest, useTranscriptList } from "./scrolling";
import { TranscriptEnd } from "./transcript-end";
import { useRows } from "./use-rows";
import "./transcript.css";

const useHighlightsModule = lazyModule(() => import("./highlights"));

/** How many rows may be below the screen before a way back to the end is offered. */
const FAR_FROM_END = 6;

interface TranscriptProps {
  session: SessionDetail;
  target: Target;
  /** Words to highlight. */
  query?: string;
  /** Where the reader has scrolled to: nothing when that is where the transcript would open anyway. */
  onRest?: (position: number | undefined) => void;
}

/** A finished subagent is read from its goal down. Everything else opens at its latest message. */
function usualPosition({ kind, state }: SessionDetail): number | undefined {
  return kind === "subagent" && state !== "running" ? 0 : undefined;
}

export function Transcript({ session, target, query = "", onRest }: TranscriptProps) {
  const scroller = useRef<HTMLElement>(null);
  const count = session.message_count;
  const wanted = target.position ?? usualPosition(session);
  const position = wanted !== undefined && wanted < count ? wanted : undefined;

  const { list, letGoOfEnd } = useTranscriptList(scroller, count, position);
  const items = list.getVirtualItems();
  const { rows, failure, retry } = useRows(session, list.range);
  const targetRow = rows.get(position ?? -1);
  const targetIndex = target.position === undefined ? undefined : (targetRow?.shownAt ?? position);
  useJump(list, target, position, targetRow, letGoOfEnd);

  useRest(scroller, () => {
    const { startIndex = 0, endIndex = 0 } = list.range ?? {};
    const isTargetShown = targetIndex !== undefined && startIndex <= targetIndex && targetIndex <= endIndex;
    const reading = isTargetShown ? position : readingPosition(list);
    onRest?.(reading === usualPosition(session) ? undefined : (reading ?? count));
  });

  const highlights = useHighlightsModule(query !== "");
  const hit = useMemo((): Hit | undefined => highlights?.hitOf(query, target), [highlights, query, target]);
  useEffect(() => {
    if (hit && scroller.current) return highlights?.paintHits(scroller.current, hit);
  }, [highlights, hit]);

  const [folds] = useState(() => new Map<string, boolean>());
  const state = useMemo(
    () => ({ agent: session.imported_from ?? session.agent, session, hit, folds }),
    [session, hit, folds],
  );

  // The browser would animate its way through thousands of rows, towards an end that moves as they are measured.
  function onKeyDown(event: KeyboardEvent) {
    if ((event.key !== "Home" && event.key !== "End") || event.target instanceof HTMLTextAreaElement) return;
    event.preventDefault();
    if (event.key === "Home") list.scrollToOffset(0);
    else list.scrollToEnd();
  }

  function onClick({ target: clicked }: MouseEvent) {
    if (clicked instanceof Element && clicked.closest("[aria-expanded]")) letGoOfEnd();
  }

  return (
    <TranscriptContext value={state}>
      <div className="relative min-h-0 flex-1">
        <section
          ref={scroller}
          data-scroller
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and keys scroll what has the focus
          tabIndex={0}
          aria-label={session.kind === "subagent" ? `Transcript of ${session.title}` : "Transcript"}
          className="h-full overflow-y-auto overflow-x-hidden -outline-offset-2 [overflow-anchor:none] [scrollbar-gutter:stable]"
          onKeyDown={onKeyDown}
          onClickCapture={onClick}
        >
          <div className="relative mx-auto max-w-3xl" style={{ height: list.getTotalSize() }}>
            {items.map(({ index, start, size }) => {
              const row = rows.get(index);
              if (!row && index < count) return <Placeholder key={`awaited ${index}`} top={start} height={size} />;
              return (
                <div
                  key={index}
                  ref={list.measureElement}
                  data-index={index}
                  className="absolute flow-root w-full @xl:px-6 px-4"
                  style={{ top: start }}
                >
                  {row ? <MessageRow row={row} isTarget={index === targetIndex} /> : <TranscriptEnd />}
                </div>
              );
            })}
          </div>
        </section>
        {failure && (
          <div
            role="alert"
            className="absolute inset-x-4 top-3 mx-auto flex w-fit items-center gap-3 rounded-lg border bg-raised py-1.5 pr-1.5 pl-3 shadow-float"
          >
            These messages could not be loaded. {failure}
            <Button size="sm" onClick={retry}>
              Try again
            </Button>
          </div>
        )}
        {list.range && count - list.range.endIndex > FAR_FROM_END && (
          <Button
            size="sm"
            className="absolute bottom-3 left-1/2 -translate-x-1/2 rounded-full! shadow-float!"
            onClick={() => list.scrollToEnd()}
          >
            <ArrowDown className="size-3.5" /> Latest
          </Button>
        )}
      </div>
    </TranscriptContext>
  );
}

/** Holds the place of a message that is on its way. It is not measured, so the message's own size is the first known. */
function Placeholder({ top, height }: { top: number; height: number }) {
  return (
    <div className="absolute w-full space-y-3 overflow-hidden @xl:px-6 px-4" style={{ top, height }}>
      <Skeleton className="mt-4 h-3 w-11/12" />
      <Skeleton className="h-3 w-3/5" />
    </div>
  );
}
