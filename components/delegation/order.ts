import type { SessionSummary } from "@/lib/model/session";

/**
 * The one order of siblings, for the sidebar, cards, panes and the map. The tasks of one call start together, in no
 * particular order, so they keep the order that the call gave them.
 */
export function inOrderOfStart(siblings: SessionSummary[]): SessionSummary[] {
  const byCall = new Map<string, SessionSummary[]>();
  for (const sibling of siblings.toSorted(
    (a, b) => a.created_at - b.created_at || a.session_id.localeCompare(b.session_id),
  )) {
    const call = sibling.spawn ? `${sibling.spawn.position} ${sibling.spawn.call_id}` : sibling.session_id;
    byCall.set(call, [...(byCall.get(call) ?? []), sibling]);
  }
  return [...byCall.values()].flatMap((tasks) => tasks.sort((a, b) => (a.spawn?.task ?? 0) - (b.spawn?.task ?? 0)));
}
