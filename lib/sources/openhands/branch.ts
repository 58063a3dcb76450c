/** Events form a tree. This picks the path that OpenHands would resume. */

/** Where an event hangs in the tree. All but `id` and `offset` is missing for a file that cannot be read. */
export interface EventNode {
  id: string;
  /** Its place among the files. */
  offset: number;
  kind?: unknown;
  parentId?: string;
}

/** `anchor` is whatever comes just before the events at hand. */
type Parent = EventNode | "anchor" | "elsewhere";

const NEW_ROOT = "__root__";

/** These hang off the branch without becoming its tip. */
export function isAside(kind: unknown): boolean {
  return kind === "ConversationStateUpdateEvent" || kind === "ConversationErrorEvent";
}

/**
 * The path to `tipId`, or else to the last event, with the asides that hang off it. Where `events` is only the
 * end of the log, `anchorId` is the tip before it, and the result is undefined unless the path goes on from there.
 */
export function activeBranch(events: EventNode[], tipId?: string, anchorId?: string): EventNode[] | undefined {
  const parents = new Map<EventNode, Parent>();
  const earlier = new Map<string, EventNode>();
  let previous: EventNode | undefined;
  for (const event of events) {
    const { parentId } = event;
    const named = parentId && (earlier.get(parentId) ?? (parentId === anchorId ? "anchor" : undefined));
    // With the whole log at hand, a parent that is not in it has been lost, and the event before stands in for it.
    const leaves = parentId === NEW_ROOT || (parentId !== undefined && anchorId !== undefined);
    parents.set(event, named || (leaves ? "elsewhere" : (previous ?? "anchor")));
    earlier.set(event.id, event);
    if (!isAside(event.kind)) previous = event;
  }

  const path = new Set<Parent | undefined>();
  let step: Parent = (tipId === undefined ? previous : earlier.get(tipId)) ?? "anchor";
  for (; typeof step !== "string"; step = parents.get(step) ?? "anchor") path.add(step);
  if (step === "elsewhere" && anchorId !== undefined) return undefined;
  path.add(step);
  return events.filter((event) => path.has(event) || (isAside(event.kind) && path.has(parents.get(event))));
}
