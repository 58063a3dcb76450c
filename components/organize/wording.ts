import { formatBytes, formatCount } from "@/components/ui/format";
import type { Weight } from "@/lib/model/organize";

/** "3 subagents · 120 messages · 48 kB". */
export function describeWeight({ subagent_count, message_count, bytes }: Weight): string {
  const subagents = subagent_count > 0 ? [formatCount(subagent_count, "subagent")] : [];
  return [...subagents, formatCount(message_count, "message"), formatBytes(bytes)].join(" · ");
}
