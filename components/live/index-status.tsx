import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import { Dialog } from "@/components/ui/dialog";
import { formatCount, formatNumber } from "@/components/ui/format";
import { useStatus } from "./live-provider";

export function IndexingProgress() {
  const { indexing, progress } = useStatus();
  if (!indexing) return null;
  const { done, total } = progress;
  return (
    <div className="px-2 py-2 text-muted text-xs">
      <p className="mb-1.5 flex justify-between tabular-nums">
        <span>{total > 0 ? "Indexing for search" : "Looking for sessions…"}</span>
        {total > 0 && <span>{`${formatNumber(done)} of ${formatNumber(total)}`}</span>}
      </p>
      <div
        role="progressbar"
        aria-label="Indexing"
        aria-valuenow={done}
        aria-valuemax={total}
        className="h-1 overflow-hidden rounded-full bg-line"
      >
        <div className="h-full bg-accent transition-[width]" style={{ width: `${(100 * done) / (total || 1)}%` }} />
      </div>
    </div>
  );
}

export function SourceProblems() {
  const problems = useStatus().sources.flatMap((source) => source.problems);
  const [open, setOpen] = useState(false);
  if (problems.length === 0) return null;
  const title = `${formatCount(problems.length, "file")} could not be read`;
  return (
    <>
      <button
        type="button"
        className="flex h-7.5 touch:h-11 w-full items-center gap-2.5 rounded-md px-2 text-warning hover:bg-hover"
        onClick={() => setOpen(true)}
      >
        <TriangleAlert />
        {title}
      </button>
      {open && (
        <Dialog wide title={title} onClose={() => setOpen(false)}>
          <p className="text-muted">Everything else is listed. Threadkeep keeps trying these.</p>
          <ul className="mt-3 divide-y rounded-lg border">
            {problems.map(({ path, reason }) => (
              <li key={path + reason} className="wrap-anywhere px-3 py-2">
                <p className="font-mono text-xs leading-5">{path}</p>
                <p className="text-muted">{reason}</p>
              </li>
            ))}
          </ul>
        </Dialog>
      )}
    </>
  );
}
