/** A session's newest sidecar, opened to be added to, beside the transcript that both stores make together. */
import { isPrompt, type Message, textOf } from "@/lib/model/message";
import type { FileChanges } from "../../file-changes";
import type { ChatTarget, PendingTurn } from "../../turn-writer";
import type { HermesHome, StoredSession } from "../home";
import type { Entry } from "../transcript/entries";
import { loadTranscript } from "../transcript/whole";
import { claimedFile } from "./creating";
import { messageText, SidecarFile } from "./sidecar-file";

/** False for a prompt that so far is only among the sidecar's metadata. */
export const isStored = ({ places, rowIds }: Entry) => places.length + rowIds.length > 0;

export function entriesOf(session: StoredSession, { cut }: ChatTarget): Entry[] {
  return loadTranscript(session, { cut }).entries;
}

export function promptsLike<Each extends Pick<Entry, "message">>(entries: Each[], prompt: Message): Each[] {
  const text = textOf(prompt).trim();
  return entries.filter(({ message }) => message.role === "user" && textOf(message).trim() === text);
}

/** The turn's place among these entries, whoever stored it; or their number, if nobody has. */
export function placeOf(entries: Entry[], turn: PendingTurn | undefined): number {
  const own = turn && promptsLike(entries, turn.prompt)[turn.repeats];
  return own ? entries.indexOf(own) : entries.length;
}

export const isContext = (message: Message) => !message.compacted && message.notice !== "error";

export class ChatFile {
  readonly session: StoredSession;
  readonly file: SidecarFile;
  /** The stored messages, in the order shown. */
  readonly entries: Entry[];
  /** A prompt that is only pending. */
  readonly pending?: Message;
  /** The text of each item of the sidecar's `messages`. */
  readonly items: string[] = [];
  /** For each entry, how many items come before it. */
  readonly offsets: number[] = [];
  private readonly added: Message[] = [];

  constructor(
    home: HermesHome,
    files: FileChanges,
    private readonly target: ChatTarget,
  ) {
    this.session = home.require(target.id);
    const { id, sidecar } = this.session.tip;
    // Opened before the transcript is loaded, so that a save in between is noticed.
    const opened = sidecar && SidecarFile.open(files, sidecar.folder, id);
    const all = entriesOf(this.session, target);
    this.entries = all.filter(isStored);
    this.pending = all.find((entry) => !isStored(entry))?.message;
    const opening = this.entries.map((entry) => entry.message).find(isPrompt);
    const messages = opening && !target.holdsSecret(opening) ? [opening] : [];
    this.file = opened ?? claimedFile(home, files, this.session, { marks: target.marks, messages });
    this.takeInRows(opened ? opened.items("messages") : []);
  }

  append(message: Message): void {
    this.items.push(messageText(message));
    this.added.push(message);
  }

  /** A time that sorts after every message, even where another writer's clock is ahead. */
  timeAfterAll(time: number): number {
    const messages = [...this.entries.map((entry) => entry.message), ...this.added];
    return messages.reduce((latest, { timestamp = 0 }) => (timestamp < latest ? latest : timestamp + 0.001), time);
  }

  /** `context` replaces what hermes-webui sends to its model. Otherwise that gains what the transcript has. */
  save(context?: string[]): void {
    const stored = this.file.items("context_messages");
    const shown = this.entries.map((entry) => entry.message);
    if (context) this.file.setItems("context_messages", context);
    else if (stored.length > 0) {
      this.file.setItems("context_messages", [...stored, ...this.added.filter(isContext).map(messageText)]);
    } else if (shown.some((message) => message.compacted)) {
      // An empty context stands for all of `messages`.
      this.file.setItems("context_messages", this.textsOf([...new Set([...shown, ...this.added])]));
    }
    this.file.setMessages(this.items);
    this.file.save();
  }

  /** As items of a context. */
  textsOf(messages: Message[]): string[] {
    return messages.filter((message) => isContext(message) && !this.target.holdsSecret(message)).map(messageText);
  }

  /** What only the database has is copied in, so that its order is settled and a watermark cannot hide it. */
  private takeInRows(stored: string[]): void {
    let taken = 0;
    const takeUpTo = (end: number) => {
      for (; taken < end; taken += 1) this.items.push(stored[taken] ?? "null");
    };
    for (const { places, message } of this.entries) {
      const index = places.find((place) => place.sidecarId === this.file.id)?.index;
      if (index !== undefined) takeUpTo(index);
      this.offsets.push(index !== undefined && index < taken ? this.items.length - (taken - index) : this.items.length);
      if (index !== undefined) takeUpTo(index + 1);
      else if (places.length === 0 && !this.target.holdsSecret(message)) this.append(message);
    }
    takeUpTo(stored.length);
  }
}
