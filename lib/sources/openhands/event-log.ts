/** A conversation's event files, from which the active branch is read whole or from some point on. */
import { asFields, type Fields } from "../fields";
import { readJsonFile } from "../json-file";
import type { Problems } from "../problems";
import { activeBranch, type StoredEvent } from "./branch";
import type { Conversation, EventFile } from "./conversation";

export class EventLog {
  readonly files: EventFile[];
  private readonly isRunning: boolean;
  /** Undefined where the last event is the tip, and null where the branch is empty. */
  private readonly tipId?: string | null;

  constructor(
    conversation: Conversation,
    private readonly problems: Problems,
  ) {
    const { status, leafId } = conversation.state.value ?? {};
    this.files = conversation.listEvents();
    this.isRunning = status === "running";
    // During a run, and after a crash, the stored tip trails the newest files.
    const isTrusted = !this.isRunning && (leafId === null || this.files.some((file) => file.id === leafId));
    this.tipId = isTrusted ? leafId : undefined;
  }

  /** The active branch from its root. */
  whole(): StoredEvent[] {
    return this.tipId === null ? [] : (activeBranch(this.load(0), this.tipId) ?? []);
  }

  /** The active branch from the file at `offset` on. Undefined if what came before that has changed too. */
  after(anchorId: string, offset: number): StoredEvent[] | undefined {
    const { tipId } = this;
    if (tipId === null || (tipId && !this.files.slice(offset).some((file) => file.id === tipId))) return undefined;
    const events = this.load(offset);
    if (events.some(({ fields }) => fields?.kind === "Condensation")) return undefined;
    return activeBranch(events, tipId, anchorId);
  }

  private load(from: number): StoredEvent[] {
    return this.files.slice(from).flatMap((file, index) => {
      const offset = from + index;
      const mayBeUnfinished = this.isRunning && offset === this.files.length - 1;
      const fields = this.read(file, mayBeUnfinished);
      if (!fields && mayBeUnfinished) return [];
      return [{ file, offset, fields, followsGap: file.index > (this.files[offset - 1]?.index ?? -1) + 1 }];
    });
  }

  private read({ path }: EventFile, mayBeUnfinished: boolean): Fields | undefined {
    try {
      const fields = asFields(readJsonFile(path));
      if (!fields) throw new Error("It does not hold a JSON object.");
      this.problems.clear(path);
      return fields;
    } catch (error) {
      if (!mayBeUnfinished) this.problems.note(path, error);
      return undefined;
    }
  }
}
