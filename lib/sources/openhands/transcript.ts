/** Turns the active branch into messages, going on from the last read where it can. */
import { createHash } from "node:crypto";
import type { Message } from "@/lib/model/message";
import { asList, asText, asTime, type Fields } from "../fields";
import { tryParseJson } from "../json-file";
import { Draft, type Place } from "../jsonl/draft";
import type { Chunk } from "../source";
import { isAside, type StoredEvent } from "./branch";
import { zoneShift } from "./clock";
import { type Conversation, type EventFile, writtenAt } from "./conversation";
import { EventLog } from "./event-log";
import { messagesOf } from "./messages";
import { maskSecrets } from "./secrets";
import type { ConversationStore } from "./store";

interface Progress {
  tipId?: string;
  /** Of the reply that the last message is part of. */
  responseId?: string;
  shift?: number;
  startedAt?: number;
}

interface Checkpoint {
  /** Changes with whatever makes earlier messages read differently. */
  edition: string;
  /** Its offset counts event files. */
  place: Place<Progress>;
  fileId?: string;
}

const START: Place<Progress> = { offset: 0, position: 0, state: {} };

/** How many of a fork's first events were copied. They keep their ids. */
function inheritedCount(store: ConversationStore, { meta }: Conversation, files: EventFile[]): number {
  const { forkedFromId, forkedAtEventId } = meta.value ?? {};
  if (!forkedFromId) return 0;
  const copied = new Set(
    forkedAtEventId
      ? [forkedAtEventId]
      : store
          .find(forkedFromId)
          ?.listEvents()
          .map(({ id }) => id),
  );
  return files.findLastIndex((file) => copied.has(file.id)) + 1;
}

/** Calls that the model made in one reply, and an ACP call that is stored again as it proceeds, are one message. */
function mergeCall(draft: Draft<Progress>, message: Message, responseId: string | undefined): boolean {
  const last = draft.messages.at(-1);
  const [call] = message.tool_calls ?? [];
  if (!call || !last?.tool_calls) return false;
  const others = last.tool_calls.filter(({ id }) => id !== call.id);
  const isSameReply = responseId !== undefined && responseId === draft.state.responseId;
  if (!isSameReply && others.length === last.tool_calls.length) return false;
  last.tool_calls = [...others, call];
  last.content ||= message.content;
  return true;
}

function take(draft: Draft<Progress>, file: EventFile, fields: Fields, flags: Partial<Message>): void {
  const { state } = draft;
  state.shift ??= zoneShift(fields.timestamp, writtenAt(file.path));
  const stamped = asTime(fields.timestamp);
  const timestamp = stamped && stamped + state.shift;
  if (!flags.inherited) state.startedAt ??= timestamp;

  const messages = messagesOf(fields);
  if (!messages) draft.markUnknown(fields.kind);
  if (fields.kind === "Condensation") draft.divide({ kind: "compaction" });
  const responseId = asText(fields.llm_response_id);
  for (const message of messages ?? []) {
    if (!mergeCall(draft, message, responseId)) draft.add({ ...message, timestamp, ...flags });
    state.responseId = responseId;
  }
}

/** A summary stands for every earlier one too. */
function forgottenIds(events: StoredEvent[]): Set<unknown> {
  const condensations = events.filter(({ fields }) => fields?.kind === "Condensation");
  return new Set([
    ...condensations.flatMap(({ fields }) => asList(fields?.forgotten_event_ids)),
    ...condensations.slice(0, -1).map(({ file }) => file.id),
  ]);
}

function stretchToRead(log: EventLog, edition: string, stored: string | undefined) {
  const earlier = tryParseJson(stored) as Checkpoint | undefined;
  if (earlier?.edition === edition && log.files[earlier.place.offset]?.id === earlier.fileId) {
    const { place } = earlier;
    const events = place.state.tipId === undefined ? undefined : log.after(place.state.tipId, place.offset);
    if (events) return { start: place, events };
  }
  return { start: START, events: log.whole() };
}

export function readChunk(store: ConversationStore, conversation: Conversation, stored?: string): Chunk {
  const { secrets } = conversation;
  const log = new EventLog(conversation, store.problems);
  const inherited = inheritedCount(store, conversation, log.files);
  const edition = `1:${inherited}:${createHash("sha256").update(secrets.join()).digest("hex").slice(0, 4)}`;
  const { start, events } = stretchToRead(log, edition, stored);

  const forgotten = forgottenIds(events);
  const draft = new Draft(start, 0);
  for (const event of events) {
    const { file, fields, offset } = event;
    const flags = { inherited: offset < inherited || undefined, compacted: forgotten.has(file.id) || undefined };
    draft.beginLine(offset);
    if (event.followsGap) draft.markDamage("An event is missing here.");
    if (fields) take(draft, file, fields, flags);
    else draft.markDamage("A damaged event was skipped.");
    if (!isAside(event)) draft.state.tipId = file.id;
  }

  const place = draft.resumePlace;
  return {
    from: start.position,
    messages: maskSecrets(draft.finish(), secrets),
    findings: { createdAt: conversation.meta.value?.createdAt ?? draft.state.startedAt },
    checkpoint: JSON.stringify({ edition, place, fileId: log.files[place.offset]?.id } satisfies Checkpoint),
  };
}
