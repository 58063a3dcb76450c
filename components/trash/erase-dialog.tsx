import { useQuery } from "@tanstack/react-query";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions, DialogSubject } from "@/components/ui/dialog";
import { formatCount, formatNumber } from "@/components/ui/format";
import { toast } from "@/components/ui/toast";
import { Progress, Refusals } from "./batch-parts";
import { type ErasePlan, planErase } from "./erase-plan";
import { type Erasable, erase, fetchErasePlan } from "./queries";
import { useBatch } from "./use-batch";

const LISTED_FILES = 200;
const agents = new Intl.ListFormat("en");

interface EraseDialogProps {
  chosen: Erasable[];
  onClose: () => void;
  onErased?: () => void;
}

/** Says what will go and what is refused, and erases only then. */
export function EraseDialog({ chosen, onClose, onErased }: EraseDialogProps) {
  const { plan, checked } = usePlan(chosen);
  const only = chosen.length === 1 ? chosen[0] : undefined;
  const { start, stop, isRunning, settled, refused } = useBatch({
    work: erase,
    onClose,
    onDone(erased) {
      // Not its title: that was just erased too.
      toast({ title: only ? "Erased" : `Erased ${formatCount(erased.length, "item")}` });
      onErased?.();
    },
  });
  const canErase = plan !== undefined && plan.targets.length > 0 && !refused;

  return (
    <Dialog title={titleFor(chosen)} onClose={onClose}>
      <div className="space-y-3">
        {only && <DialogSubject>{only.title}</DialogSubject>}
        {!plan && <Progress label="Working out what would go…" done={checked} total={chosen.length} />}
        {canErase && <Consequences plan={plan} />}
        {plan && !refused && (
          <Refusals
            heading={`${only ? "This" : formatNumber(plan.refused.length)} cannot be erased now`}
            refused={plan.refused}
          />
        )}
        {isRunning && <Progress label="Erasing…" done={settled} total={plan?.targets.length ?? 0} />}
        {refused && (
          <Refusals heading={`${only ? "This" : formatNumber(refused.length)} could not be erased`} refused={refused} />
        )}
      </div>
      <DialogActions>
        {/* The focus starts on the way out, because Enter must not be able to erase by accident. */}
        <Button data-autofocus disabled={isRunning && only !== undefined} onClick={isRunning ? stop : onClose}>
          {isRunning ? "Stop" : plan && !canErase ? "Close" : "Cancel"}
        </Button>
        {(canErase || !plan) && (
          <Button variant="danger" disabled={!plan || isRunning} onClick={() => plan && start(plan.targets)}>
            Erase for good
          </Button>
        )}
      </DialogActions>
    </Dialog>
  );
}

function titleFor([first, ...others]: Erasable[]): string {
  if (others.length > 0) return `Erase ${formatCount(others.length + 1, "item")}?`;
  if (first?.kind === "piece") return "Erase these messages?";
  return first?.trash_id ? "Erase this session?" : "Erase this subagent?";
}

/** Asked for afresh each time, and never refreshed: the user agrees to what they read. */
function usePlan(chosen: Erasable[]) {
  const [checked, setChecked] = useState(0);
  const onStep = () => setChecked((count) => count + 1);
  const { data } = useQuery({
    queryKey: ["erase-plan", useId()],
    queryFn: ({ signal }) => planErase(chosen, (target) => fetchErasePlan(target, signal), { signal, onStep }),
    staleTime: "static",
    gcTime: 0,
  });
  return { plan: data, checked };
}

function Caution({ children }: { children: ReactNode }) {
  return <p className="rounded-lg bg-warning/10 px-3 py-2">{children}</p>;
}

function Consequences({ plan }: { plan: ErasePlan }) {
  const gained = plan.targets.reduce((sum, { new_message_count = 0 }) => sum + new_message_count, 0);
  const { sessions, segments, pieces, subagents, messages, files, keptBy, reachesAgent } = plan;
  const figures = [
    { name: "Sessions", count: sessions, matters: sessions + pieces > 1 },
    { name: "Segments of compression chains", count: segments, matters: segments > sessions },
    { name: "Cut pieces", count: pieces, matters: sessions + pieces > 1 },
    { name: "Subagents", count: subagents, matters: true },
  ].filter(({ count, matters }) => count > 0 && matters);

  return (
    <>
      <div className="divide-y rounded-lg border tabular-nums">
        <ul aria-label="What will go" className="divide-y">
          {[...figures, { name: "Messages", count: messages }].map(({ name, count }) => (
            <li key={name} className="flex justify-between px-3 py-1.5">
              <span className="text-muted">{name}</span> <span className="font-medium">{formatNumber(count)}</span>
            </li>
          ))}
        </ul>
        {files.length > 0 && <Files files={files} />}
      </div>
      {gained > 0 && <Caution>This includes {formatCount(gained, "message")} written after the delete.</Caution>}
      {keptBy.length > 0 && (
        <Caution>
          {agents.format(keptBy)} will still have {keptBy.length > 1 ? "their own copies" : "its own copy"}. Threadkeep
          never writes there: it erases what it holds itself, and will not show it again.
        </Caution>
      )}
      <p className="text-muted">
        {reachesAgent && `${keptBy.length > 0 ? "The rest" : "This"} is removed from the agent’s own store too. `}
        <strong className="whitespace-nowrap font-medium text-ink">It cannot be undone.</strong>
      </p>
    </>
  );
}

function Files({ files }: { files: string[] }) {
  return (
    <details className="group">
      <summary className="flex touch:min-h-11 list-none items-center gap-1 px-3 py-1.5">
        <span className="text-muted">Files</span>
        <ChevronRight className="mr-auto size-3.5 text-faint group-open:rotate-90" />{" "}
        <span className="font-medium">{formatNumber(files.length)}</span>
      </summary>
      <ul aria-label="Files" className="wrap-anywhere space-y-1 px-3 pb-2 font-mono text-muted text-xs">
        {files.slice(0, LISTED_FILES).map((path) => (
          <li key={path}>{path}</li>
        ))}
        {files.length > LISTED_FILES && <li>and {formatCount(files.length - LISTED_FILES, "other")}</li>}
      </ul>
    </details>
  );
}
