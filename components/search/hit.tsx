import { sessionPath } from "@/components/api/paths";
import { originOf } from "@/components/shell/session-origin";
import { Badge } from "@/components/ui/badge";
import { Spinner } from "@/components/ui/loading";
import { Time } from "@/components/ui/time";
import type { Role } from "@/lib/model/message";
import type { SearchHit } from "@/lib/model/search";
import type { TextRange } from "@/lib/model/search-query";

export const ROLE_LABELS: Record<Role, string> = {
  user: "User",
  assistant: "Assistant",
  tool: "Tool",
  system: "System",
};

/** A hit in a message opens at that message, with the words highlighted. */
export function pathOf({ session_id, match_position }: SearchHit, q: string): string {
  return sessionPath(session_id, match_position === null ? {} : { at: match_position, q });
}

function Highlighted({ text, ranges }: { text: string; ranges: TextRange[] }) {
  return (
    <>
      {ranges.flatMap(([start, end], index) => [
        text.slice(ranges[index - 1]?.[1] ?? 0, start),
        <mark key={start}>{text.slice(start, end)}</mark>,
      ])}
      {text.slice(ranges.at(-1)?.[1] ?? 0)}
    </>
  );
}

/** A session that matches: its title, where it comes from, and the words around the match. */
export function Hit({ hit }: { hit: SearchHit }) {
  const preview = <Highlighted text={hit.match_preview} ranges={hit.match_ranges} />;
  const previewIsTitle = hit.match_type === "title" && hit.match_preview === hit.title;
  const speaker = hit.match_tool ?? (hit.match_role && ROLE_LABELS[hit.match_role]);
  return (
    <span className="block min-w-0 flex-1">
      <span className="flex items-baseline gap-x-2 max-md:flex-wrap">
        <span className="truncate font-medium max-md:flex-1">{previewIsTitle ? preview : hit.title}</span>
        {hit.archived && <Badge>Archived</Badge>}
        <span className="shrink-9 truncate text-faint text-xs max-md:order-last max-md:w-full">{originOf(hit)}</span>
        <Time at={hit.last_message_at} className="ml-auto shrink-0 text-faint text-xs tabular-nums" />
      </span>
      {!previewIsTitle && (
        <span className="wrap-anywhere mt-0.5 line-clamp-2 text-muted">
          {speaker && <span className="mr-1.5 text-faint">{speaker}:</span>}
          {preview}
        </span>
      )}
    </span>
  );
}

export function IncompleteNote() {
  return (
    <span className="flex items-center gap-1.5 text-warning">
      <Spinner label="Indexing" className="size-3" />
      Still indexing, so these results are incomplete
    </span>
  );
}
