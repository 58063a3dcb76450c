import { Inbox, ListFilter } from "lucide-react";
import { useOpenPane, useOpenSession } from "@/components/api/open-session";
import { useStatus } from "@/components/live/live-provider";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { lazyModule } from "@/components/ui/lazy-module";
import { LoadFailure } from "@/components/ui/load-failure";
import { Skeleton } from "@/components/ui/loading";
import { usePainted } from "@/components/ui/painted";
import { FACET_FILTERS } from "./filters";
import { useFilters } from "./filters-provider";
import { useEntries } from "./use-entries";
import { useStepping } from "./use-stepping";
import { VirtualRows } from "./virtual-rows";

const useSelectionModule = lazyModule(() => import("@/components/organize/selection-bar"));

export function SessionList() {
  const open = useOpenSession();
  const pane = useOpenPane();
  const [filters] = useFilters();
  const { entries, folding, list, loadMore, dropFarPages } = useEntries(pane.session ?? open.session);
  const openId = entries.some(({ key }) => key === pane.id) ? pane.id : open.id;
  useStepping(entries, openId);
  const selection = useSelectionModule(usePainted());

  let rows = <NoRows isLoading={list.isPending || list.isPlaceholderData} />;
  if (entries.length > 0) {
    rows = (
      <VirtualRows
        // Other filters make another list, which starts at its top.
        key={JSON.stringify(filters)}
        entries={entries}
        openId={openId}
        folding={folding}
        onNearEnd={loadMore}
        onTop={dropFarPages}
      />
    );
  } else if (list.isError) {
    rows = <LoadFailure title="Could not list the sessions" error={list.error} onRetry={list.refetch} />;
  }
  return (
    <>
      {rows}
      {selection && <selection.SelectionBar entries={entries} />}
    </>
  );
}

function NoRows({ isLoading }: { isLoading: boolean }) {
  const [filters, setFilters] = useFilters();
  const { indexing } = useStatus();

  if (isLoading || indexing) {
    return (
      <div role="status" aria-label="Loading sessions" className="flex-1 space-y-5 overflow-hidden px-4 pt-5">
        {["w-4/5", "w-3/5", "w-11/12", "w-2/3"].map((width) => (
          <div key={width} className="space-y-2">
            <Skeleton className={`h-3 ${width}`} />
            <Skeleton className="h-2.5 w-2/5" />
          </div>
        ))}
      </div>
    );
  }
  if (FACET_FILTERS.some((name) => filters[name])) {
    const clear = <Button onClick={() => setFilters({ view: filters.view })}>Clear filters</Button>;
    return <EmptyState icon={ListFilter} title="No session matches" actions={clear} />;
  }
  return <EmptyState icon={Inbox} title={filters.view ? `No ${filters.view} sessions` : "No sessions yet"} />;
}
