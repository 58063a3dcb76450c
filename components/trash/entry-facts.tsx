import { Scissors } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { formatCount, formatNumber } from "@/components/ui/format";
import type { TrashEntry } from "@/lib/model/trash";

export function EntryFacts({ entry }: { entry: TrashEntry }) {
  const { kind, agent, message_count, subagent_count } = entry;
  const messages = formatCount(message_count, "message");
  const facts = [agent, kind === "piece" ? `${messages} cut` : messages];
  if (subagent_count > 0) facts.push(formatCount(subagent_count, "subagent"));
  return (
    <span className="flex min-w-0 items-center gap-1.5">
      {kind === "piece" && <Scissors className="size-3" />}
      <span className="truncate">{facts.filter(Boolean).join(" · ")}</span>
    </span>
  );
}

export function EntryBadge({ entry: { erasing, new_message_count } }: { entry: TrashEntry }) {
  if (erasing) return <Badge tone="danger">Erase unfinished</Badge>;
  return new_message_count > 0 && <Badge tone="warning">{formatNumber(new_message_count)} new</Badge>;
}
