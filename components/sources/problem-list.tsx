import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { formatCount, formatNumber } from "@/components/ui/format";
import type { Problem } from "@/lib/model/status";

const MOST_OPEN = 3;
const MOST_SHOWN = 100;

export function ProblemList({ problems }: { problems: Problem[] }) {
  if (problems.length === 0) return null;
  return (
    <details open={problems.length <= MOST_OPEN} className="group mt-2 rounded-md bg-warning/5 text-xs">
      <summary className="flex min-h-7 touch:min-h-11 cursor-pointer list-none items-center gap-1.5 rounded-md px-2 font-medium text-warning">
        <ChevronRight className="size-3.5 group-open:rotate-90" />
        {formatCount(problems.length, "unreadable file")}
      </summary>
      <ProblemItems problems={problems} className="pr-3 pb-2.5 pl-7" />
    </details>
  );
}

export function ProblemItems({ problems, className }: { problems: Problem[]; className: string }) {
  return (
    <ul className={clsx("flex flex-col gap-2 text-xs", className)}>
      {problems.slice(0, MOST_SHOWN).map(({ path, reason }) => (
        <li key={path + reason} className="wrap-anywhere">
          <p className="font-mono">{path}</p>
          <p className="text-muted">{reason}</p>
        </li>
      ))}
      {problems.length > MOST_SHOWN && (
        <li className="text-muted">
          And {formatNumber(problems.length - MOST_SHOWN)} more. <code>threadkeep doctor</code> lists them all.
        </li>
      )}
    </ul>
  );
}
