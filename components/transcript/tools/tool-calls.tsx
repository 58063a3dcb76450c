import { Wrench } from "lucide-react";
import { tasksOf } from "@/components/delegation/tasks";
import { formatCount } from "@/components/ui/format";
import { useFold, useReading, useTranscript } from "../context";
import { FoldLine } from "../fold";
import { DelegationCard } from "../late-parts";
import type { Exchange, Row } from "../rows";
import { isHitInExchange, ToolExchange } from "./tool-exchange";

/** The calls of one reply. Some agents make a call for each task, so all that delegate share one card. */
export function ToolCalls({ row }: { row: Row }) {
  const { session } = useReading();
  const delegating = session ? row.exchanges.filter(({ call }) => call.tasks?.length) : [];
  return row.exchanges.map((exchange, index) => {
    if (!delegating.includes(exchange)) return <ToolExchange key={index} row={row} exchange={exchange} />;
    return exchange === delegating[0] && <Delegation key={index} row={row} exchanges={delegating} />;
  });
}

function Delegation({ row, exchanges }: { row: Row; exchanges: Exchange[] }) {
  const { children } = useTranscript().session;
  const { hit } = useReading();
  const holdsHit = exchanges.some((exchange) => isHitInExchange(hit, row, exchange));
  const [open, toggle] = useFold(`calls ${row.position}`, { holdsHit });
  const tasks = exchanges.flatMap((exchange) => tasksOf(exchange, row.position, children));
  const isOneCall = exchanges.length === 1;

  return (
    <DelegationCard name={String(row.position)} title={`Delegated ${formatCount(tasks.length, "task")}`} tasks={tasks}>
      {!isOneCall && (
        <FoldLine icon={Wrench} label={formatCount(exchanges.length, "call")} open={open} onToggle={toggle} />
      )}
      {(isOneCall || open) &&
        exchanges.map((exchange, index) => (
          <ToolExchange key={index} row={row} exchange={exchange} isBrief={isOneCall} />
        ))}
    </DelegationCard>
  );
}
