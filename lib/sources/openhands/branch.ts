/** Events form a tree. This picks the path that OpenHands would resume. */
import { asText, type Fields } from "../fields";
import type { EventFile } from "./conversation";

export interface StoredEvent {
  file: EventFile;
  /** Its place among the files. */
  offset: number;
  /** Undefined when the file cannot be read. */
  fields?: Fields;
  /** The file before it is not there. */
  followsGap: boolean;
}

/** `anchor` is whatever comes just before the events at hand. */
type Parent = StoredEvent | "anchor" | "elsewhere";

const NEW_ROOT = "__root__";

/** These hang off the branch without becoming its tip. */
export function isAside({ fields }: StoredEvent): boolean {
  return fields?.kind === "ConversationStateUpdateEvent" || fields?.kind === "ConversationErrorEvent";
}

/**
 * The path to `tipId`, or else to the last event, with the asides that hang off it. Where `events` is only the
 * end of the log, `anchorId` is the tip before it, and the result is undefined unless the path goes on from there.
 */
export function activeBranch(events: StoredEvent[], tipId?: string, anchorId?: string): StoredEvent[] | undefined {
  const parents = new Map<StoredEvent, Parent>();
  const earlier = new Map<string, StoredEvent>();
  let previous: StoredEvent | undefined;
  for (const event of events) {
    const parentId = asText(event.fields?.parent_id);
    const named = parentId && (earlier.get(parentId) ?? (parentId === anchorId ? "anchor" : undefined));
    // With the whole log at hand, a parent that is not in it has been lost, and the event before stands in for it.
    const leaves = parentId === NEW_ROOT || (parentId !== undefined && anchorId !== undefined);
    parents.set(event, named || (leaves ? "elsewhere" : (previous ?? "anchor")));
    earlier.set(event.file.id, event);
    if (!isAside(event)) previous = event;
  }

  const path = new Set<Parent | undefined>();
  let step: Parent = (tipId === undefined ? previous : earlier.get(tipId)) ?? "anchor";
  for (; typeof step !== "string"; step = parents.get(step) ?? "anchor") path.add(step);
  if (step === "elsewhere" && anchorId !== undefined) return undefined;
  path.add(step);
  return events.filter((event) => path.has(event) || (isAside(event) && path.has(parents.get(event))));
}
