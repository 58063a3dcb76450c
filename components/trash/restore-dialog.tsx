import { Button } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { formatCount, formatNumber } from "@/components/ui/format";
import { toast } from "@/components/ui/toast";
import type { TrashEntry } from "@/lib/model/trash";
import { Progress, Refusals } from "./batch-parts";
import { restore } from "./queries";
import { useBatch } from "./use-batch";

/** Give it the latest first: undoing in reverse is what lets each piece go back in its place rather than into a fork. */
export function RestoreDialog({ chosen, onClose }: { chosen: TrashEntry[]; onClose: () => void }) {
  const { start, stop, isRunning, settled, refused } = useBatch({
    work: restore,
    onClose,
    onDone(restored) {
      const forks = restored.filter(({ forked }) => forked).length;
      toast({
        title: `Restored ${formatCount(restored.length, "item")}`,
        description: forks > 0 ? `${formatCount(forks, "piece")} came back as a new session.` : undefined,
      });
    },
  });

  return (
    <Dialog title={`Restore ${formatCount(chosen.length, "item")}?`} onClose={onClose}>
      {refused ? (
        <Refusals heading={`${formatNumber(refused.length)} could not be restored`} refused={refused} />
      ) : (
        <p className="text-muted">
          Sessions return to the list with their subagents. Cut messages go back in their place or, where their session
          has moved on, into a fork of it.
        </p>
      )}
      {isRunning && <Progress label="Restoring…" done={settled} total={chosen.length} />}
      <DialogActions>
        <Button onClick={isRunning ? stop : onClose}>{isRunning ? "Stop" : refused ? "Close" : "Cancel"}</Button>
        {!refused && (
          <Button data-autofocus variant="primary" disabled={isRunning} onClick={() => start(chosen)}>
            Restore
          </Button>
        )}
      </DialogActions>
    </Dialog>
  );
}
