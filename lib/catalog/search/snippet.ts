import type { SearchHit } from "@/lib/model/search";
import type { Matcher } from "@/lib/model/search-query";

const CHARS_BEFORE = 40;
const CHARS_AFTER = 140;

/** One line around the first match, with the places to highlight in it. */
export function snippetOf(text: string, matcher: Matcher): Pick<SearchHit, "match_preview" | "match_ranges"> {
  const [start, end] = matcher.ranges(text, 1)[0] ?? [0, 0];
  const from = Math.max(0, start - CHARS_BEFORE);
  const to = Math.min(text.length, end + CHARS_AFTER);

  // A cut end loses its broken word, where there is a space to cut at.
  const before = from > 0 ? `…${text.slice(from, start).replace(/^\S*\s+/, "")}` : text.slice(0, start);
  const after = to < text.length ? `${text.slice(end, to).replace(/\s+\S*$/, "")}…` : text.slice(end);
  const line = `${before}${text.slice(start, end)}${after}`
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .toWellFormed();
  return { match_preview: line, match_ranges: matcher.ranges(line) };
}
