import { useVirtualizer } from "@tanstack/react-virtual";
import { useRef } from "react";
import { sessionPath } from "@/components/api/paths";
import { Badge } from "@/components/ui/badge";
import { Checkbox } from "@/components/ui/checkbox";
import { formatBytes } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import type { Match } from "@/lib/model/organize";

const ROW_PX = 36;

interface MatchListProps {
  matches: Match[];
  /** Those that the user has unticked. */
  spared: ReadonlySet<string>;
  onSpare: (spared: ReadonlySet<string>) => void;
}

export function MatchList({ matches, spared, onSpare }: MatchListProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: matches.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 10,
  });

  function tick(id: string, isTicked: boolean) {
    onSpare(new Set(isTicked ? [...spared].filter((each) => each !== id) : [...spared, id]));
  }

  return (
    <div ref={scroller} className="max-h-80 overflow-y-auto">
      <ul aria-label="Sessions that fit" className="relative" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => {
          const match = matches[index];
          if (!match) return null;
          const id = match.session_id;
          return (
            <li
              key={id}
              ref={virtualizer.measureElement}
              data-index={index}
              className="absolute inset-x-0 flex h-9 touch:h-11 items-center gap-3 pr-3 hover:bg-hover"
              style={{ top: start }}
            >
              <Checkbox className="-mr-3 px-3" checked={!spared.has(id)} onChange={(isTicked) => tick(id, isTicked)}>
                <span className="sr-only">{match.title}</span>
              </Checkbox>
              <Link href={sessionPath(id)} className="min-w-0 flex-1 truncate py-2 touch:py-3 hover:underline">
                {match.title}
              </Link>
              {match.pinned && <Badge tone="accent">Pinned</Badge>}
              {match.archived && <Badge>Archived</Badge>}
              <span className="text-faint text-xs max-md:hidden">{match.agent}</span>
              <Time at={match.last_message_at} className="w-20 shrink-0 text-right text-faint text-xs max-sm:hidden" />
              <span className="w-12 shrink-0 text-right text-muted text-xs tabular-nums">
                {formatBytes(match.bytes)}
              </span>
            </li>
          );
        })}
      </ul>
    </div>
  );
}
