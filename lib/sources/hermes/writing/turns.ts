/** A turn in a sidecar, recorded the way hermes-webui records its own: pending at first, in `messages` at the end. */
import { type Message, textOf } from "@/lib/model/message";
import { now } from "@/lib/model/time";
import { asNumber } from "../../fields";
import type { ChatTarget, PendingTurn, TurnEnding, TurnWriter } from "../../turn-writer";
import type { HermesHome, StoredSession } from "../home";
import { type Entry, signatureOf } from "../transcript/entries";
import { isActive, rowEntries, rowsById } from "../transcript/whole";
import { ChatFile, entriesOf, isContext, isStored, placeOf, promptsLike } from "./chat-file";
import { compactSession } from "./compacting";
import { titleFrom } from "./creating";
import { NO_PENDING_TURN } from "./sidecar-file";

function begin(chat: ChatFile, { streamId, prompt }: Omit<PendingTurn, "repeats">): PendingTurn {
  const { file, entries, pending } = chat;
  // Left by another program's crash, and about to lose its place.
  if (pending) chat.append(pending);
  const repeats = promptsLike([...entries, ...(pending ? [{ message: pending }] : [])], prompt).length;
  const timestamp = chat.timeAfterAll(now());
  if (chat.items.length === 0 && file.get("title") === "Untitled" && !file.get("manual_title")) {
    file.set({ title: titleFrom([prompt]) });
  }
  file.set({
    ...NO_PENDING_TURN,
    updated_at: now(),
    active_stream_id: streamId,
    pending_user_message: textOf(prompt),
    pending_started_at: timestamp,
  });
  chat.save();
  return { streamId, prompt: { ...prompt, timestamp }, repeats };
}

/** Returns what has been stored after the prompt. */
function storePrompt(chat: ChatFile, turn: PendingTurn): Message[] {
  const place = placeOf(chat.entries, turn);
  if (place === chat.entries.length) {
    chat.append({ ...turn.prompt, timestamp: chat.timeAfterAll(turn.prompt.timestamp ?? now()) });
  }
  if (chat.file.get("active_stream_id") === turn.streamId) {
    chat.file.set({ ...NO_PENDING_TURN, active_stream_id: turn.streamId });
  }
  return chat.entries.slice(place + 1).map((entry) => entry.message);
}

/** The agent stores each step of a turn itself, the last one being the end of what was streamed. */
function isAmong(stored: Message[], reply: Message): boolean {
  const squeezed = (message: Message) => textOf(message).replace(/\s+/g, "");
  const own = squeezed(reply);
  const answers = stored.filter((message) => message.role === "assistant").map(squeezed);
  return answers.some((answer) => own === "" || (answer !== "" && (own.endsWith(answer) || answer.startsWith(own))));
}

function end(chat: ChatFile, turn: PendingTurn, { reply, notice, usage }: TurnEnding): void {
  const { file } = chat;
  const stored = storePrompt(chat, turn);
  for (const message of [reply && !isAmong(stored, reply) ? reply : undefined, notice]) {
    if (message) chat.append({ ...message, timestamp: chat.timeAfterAll(now()) });
  }
  // Another program may have begun a turn of its own since.
  if (file.get("active_stream_id") === turn.streamId) file.set(NO_PENDING_TURN);
  const plus = (key: string, tokens = 0) => (asNumber(file.get(key)) ?? 0) + tokens;
  file.set({
    updated_at: now(),
    model: file.get("model") ?? reply?.model,
    input_tokens: plus("input_tokens", usage?.input_tokens),
    output_tokens: plus("output_tokens", usage?.output_tokens),
  });
  chat.save();
}

/** Compared without regard to order, because the agent puts a summary first and it is shown where it was made. */
function isAgentInStep(session: StoredSession, target: ChatTarget): boolean {
  const { database, tip } = session;
  const rows = database && tip.mark ? [...rowsById(database, database.messageIds(tip.id))] : [];
  const loaded = rows.filter(isActive).flatMap((row) => rowEntries(row, 0));
  const contextOf = (entries: Entry[]) =>
    entries
      .filter(({ message }) => isContext(message))
      .map(signatureOf)
      .sort()
      .join();
  return contextOf(loaded) === contextOf(entriesOf(session, target));
}

export function turnWriterFor(home: HermesHome): TurnWriter {
  return {
    history(target, turn) {
      const all = entriesOf(home.require(target.id), target);
      const entries = turn ? all.filter(isStored) : all;
      return entries.slice(0, placeOf(entries, turn)).map((entry) => entry.message);
    },
    isAgentInStep: (target) => isAgentInStep(home.require(target.id), target),
    begin: (files, target, turn) => begin(new ChatFile(home, files, target), turn),
    storePrompt(files, target, turn) {
      const chat = new ChatFile(home, files, target);
      storePrompt(chat, turn);
      chat.save();
    },
    end: (files, target, turn, ending) => end(new ChatFile(home, files, target), turn, ending),
    compact: (files, target, compaction) => compactSession(new ChatFile(home, files, target), compaction),
    setModel(files, target, model) {
      const chat = new ChatFile(home, files, target);
      chat.file.set({ model });
      chat.save();
    },
  };
}
