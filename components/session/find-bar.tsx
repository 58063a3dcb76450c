import { useQuery } from "@tanstack/react-query";
import { ChevronDown, ChevronUp, Search, X } from "lucide-react";
import { type KeyboardEvent, useEffect, useEffectEvent, useRef, useState } from "react";
import { formatNumber } from "@/components/ui/format";
import { IconButton } from "@/components/ui/icon-button";
import { LIMITS } from "@/lib/model/limits";
import { findQuery } from "./queries";

const TYPING_PAUSE_MS = 150;

interface FindBarProps {
  id: string;
  query: string;
  /** The message that the transcript was last sent to. */
  position: number | undefined;
  /** Where to look first for words that were just typed. */
  readingAt: () => number;
  /** Asks for words to be highlighted, and for the message at `position` to be shown. */
  onShow: (query: string, position?: number) => void;
  /** Goes up each time the field should take the focus. */
  focusRequests: number;
  onClose: () => void;
}

/** Asks the server, because most of a transcript is not on the page. */
export function FindBar({ id, query, position: shown, readingAt, onShow, focusRequests, onClose }: FindBarProps) {
  const field = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState(query);
  const { data, error } = useQuery(findQuery(id, query));
  const positions = data?.positions ?? [];
  const current = positions.indexOf(shown ?? -1);

  useEffect(() => {
    if (focusRequests === 0) return;
    field.current?.focus();
    field.current?.select();
  }, [focusRequests]);

  // A search result, or Back, can change the words from outside.
  useEffect(() => {
    if (document.activeElement !== field.current) setTyped(query);
  }, [query]);

  const search = useEffectEvent((words: string) => words !== query && onShow(words));
  useEffect(() => {
    const timer = setTimeout(() => search(typed.trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  // Words that were just typed lead to their nearest match. Those in a link with a position have been led there.
  const isLed = useRef(query !== "" && shown !== undefined);
  const showNearest = useEffectEvent(() => {
    const from = readingAt();
    if (!isLed.current) onShow(query, positions.find((position) => position >= from) ?? positions.at(-1));
    isLed.current = true;
  });
  const isAnswered = data !== undefined && query === typed.trim();
  useEffect(() => {
    if (isAnswered) showNearest();
  }, [isAnswered]);

  function step(direction: 1 | -1) {
    const from = shown ?? Number.POSITIVE_INFINITY;
    const next = positions.find((position) => position > from) ?? positions[0];
    const previous = positions.findLast((position) => position < from) ?? positions.at(-1);
    onShow(query, direction === 1 ? next : previous);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Enter") step(event.shiftKey ? -1 : 1);
    if (event.key === "Escape") onClose();
  }

  return (
    <search className="flex items-center gap-1 border-b bg-surface py-1 pr-2 pl-4">
      <Search className="size-3.5 text-faint" />
      <input
        ref={field}
        aria-label="Find in session"
        placeholder="Find in this session"
        maxLength={LIMITS.queryChars}
        value={typed}
        className="h-7 touch:h-11 min-w-0 flex-1 px-1.5 touch:text-[16px] outline-none"
        onChange={(event) => {
          isLed.current = false;
          setTyped(event.target.value);
        }}
        onKeyDown={onKeyDown}
      />
      <output className="truncate px-1 text-faint text-xs tabular-nums">
        {error?.message ?? (data && tally(current, positions.length))}
      </output>
      <IconButton
        size="sm"
        icon={ChevronUp}
        label="Previous match"
        disabled={!positions.length}
        onClick={() => step(-1)}
      />
      <IconButton
        size="sm"
        icon={ChevronDown}
        label="Next match"
        disabled={!positions.length}
        onClick={() => step(1)}
      />
      <IconButton size="sm" icon={X} label="Stop finding" onClick={onClose} />
    </search>
  );
}

function tally(current: number, total: number): string {
  if (total === 0) return "No matches";
  return current < 0 ? `${formatNumber(total)} found` : `${formatNumber(current + 1)} of ${formatNumber(total)}`;
}
