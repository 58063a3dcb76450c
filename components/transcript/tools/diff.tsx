import { useMemo } from "react";
import { formatNumber } from "@/components/ui/format";
import type { FileChange } from "@/lib/model/tool-use";
import { useExcerpt } from "../text/excerpt";
import { linesOf } from "./diff-lines";

const FIRST_LINES = 80;
const MORE_LINES = 500;
const ELEMENTS = { added: "ins", removed: "del", same: "div", place: "div" } as const;

export function Diff({ position, change }: { position: number; change: FileChange }) {
  const lines = useMemo(() => linesOf(change), [change]);
  const { shown, earlier, later } = useExcerpt(lines, { position, first: FIRST_LINES, step: MORE_LINES });
  const added = lines.filter(({ kind }) => kind === "added").length;
  const removed = lines.filter(({ kind }) => kind === "removed").length;

  return (
    <figure>
      <figcaption className="flex items-baseline gap-2 px-3 py-1.5 text-xs">
        <span data-text={position} className="wrap-anywhere font-medium font-mono">
          {change.path}
        </span>
        <span className="mr-auto text-faint">{change.note}</span>
        {added > 0 && <span className="text-success tabular-nums">+{formatNumber(added)}</span>}
        {removed > 0 && <span className="text-danger tabular-nums">−{formatNumber(removed)}</span>}
      </figcaption>
      {lines.length > 0 && (
        <div className="output border-t bg-canvas py-1 [&>button]:mx-3">
          {earlier}
          <div data-text={position}>
            {shown.map(({ kind, text }, index) => {
              const Line = ELEMENTS[kind];
              return <Line key={index} className="diff-line" data-kind={kind}>{`${text}\n`}</Line>;
            })}
          </div>
          {later}
        </div>
      )}
    </figure>
  );
}
