import { formatNumber } from "@/components/ui/format";
import { lazyModule } from "@/components/ui/lazy-module";
import { useStatus } from "./live-provider";

const useProblemsModule = lazyModule(() => import("./source-problems"));

/** What the index is still doing, and what it could not read. */
export function IndexStatus() {
  const problems = useStatus().sources.flatMap((source) => source.problems);
  const SourceProblems = useProblemsModule(problems.length > 0)?.SourceProblems;
  return (
    <>
      <IndexingProgress />
      {SourceProblems && problems.length > 0 && <SourceProblems problems={problems} />}
    </>
  );
}

function IndexingProgress() {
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
