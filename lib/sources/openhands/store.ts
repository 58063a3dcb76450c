/** Finds the conversations under one root, and the subagents inside them. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../folders";
import { Problems } from "../problems";
import type { Sighting } from "../source";
import { Conversation, writtenAt } from "./conversation";
import { toConversationId } from "./settings";

/**
 * Watches are scarce, so they go to the most recently active conversations: for new events, and for everything else
 * (a title, a subagent). A change to an older one shows at the next full scan.
 */
const WATCHED = { events: 2_000, wholly: 100 };
/** Also ends a loop of symbolic links. */
const DEEPEST_SUBAGENT = 16;

export class ConversationStore {
  readonly problems = new Problems();
  /** Most recently active first, as of the last listing. */
  private known?: Map<string, Conversation>;

  constructor(private readonly root: string) {}

  /** People also name `~/.openhands`, or the folder that their server runs in. */
  get path(): string {
    const nested = [join(this.root, "conversations"), join(this.root, "workspace", "conversations")];
    return nested.find((folder) => existsSync(folder)) ?? this.root;
  }

  *discover(): Generator<Sighting, void> {
    for (const conversation of [...this.list().values()]) {
      if (this.guarded(conversation.path, () => conversation.refresh(this.problems))) {
        yield { id: conversation.id, fingerprint: conversation.fingerprint };
      }
    }
  }

  /** As it is on disk now. */
  find(anyId: string): Conversation | undefined {
    const id = toConversationId(anyId);
    if (!id) return undefined;
    const known = this.known ?? this.list();
    const conversation = known.get(id) ?? this.findNew(id, known);
    try {
      return conversation?.refresh(this.problems) ? conversation : undefined;
    } catch (error) {
      throw this.problems.note(conversation?.path ?? this.path, error);
    }
  }

  /** At every depth. */
  subagentsOf(owner: Conversation, depth = 1): Conversation[] {
    if (depth > DEEPEST_SUBAGENT) return [];
    const children = this.guarded(owner.subagentsPath, () => this.conversationsIn(owner.subagentsPath, owner)) ?? [];
    return children.flatMap((child) => [child, ...this.subagentsOf(child, depth + 1)]);
  }

  folders(): string[] {
    const recent = [...(this.known?.values() ?? [])].slice(0, WATCHED.events);
    const newest = recent.slice(0, WATCHED.wholly);
    // A folder that is missing would be polled for, and the watch on its parent sees it appear anyway.
    const inner = [
      ...newest.flatMap(({ path, subagentsPath }) => [path, subagentsPath]),
      ...recent.map(({ eventsPath }) => eventsPath),
    ];
    return [this.root, this.path, ...inner.filter((folder) => existsSync(folder))];
  }

  private list(): Map<string, Conversation> {
    const { path } = this;
    let outermost: Conversation[];
    try {
      outermost = this.conversationsIn(path);
      this.problems.clear(path);
    } catch (error) {
      throw this.problems.note(path, error);
    }
    const activeAt = ({ path, eventsPath }: Conversation) =>
      this.guarded(path, () => writtenAt(eventsPath) ?? writtenAt(path)) ?? 0;
    const dated = outermost
      .flatMap((conversation) => [conversation, ...this.subagentsOf(conversation)])
      .map((conversation) => ({ conversation, time: activeAt(conversation) }))
      .sort((a, b) => b.time - a.time);

    // Where a folder was copied, the one that went on wins.
    this.known = new Map();
    for (const { conversation } of dated) {
      if (!this.known.has(conversation.id)) this.known.set(conversation.id, conversation);
    }
    return this.known;
  }

  /** One that was made since the last listing. Only a conversation that is at work starts a subagent. */
  private findNew(id: string, known: Map<string, Conversation>): Conversation | undefined {
    const path = join(this.path, id);
    if (existsSync(path)) return new Conversation(id, path);
    const atWork = [...known.values()].slice(0, WATCHED.wholly);
    return atWork.flatMap((owner) => this.subagentsOf(owner)).find((child) => child.id === id);
  }

  private conversationsIn(folder: string, owner?: Conversation): Conversation[] {
    return namesIn(folder).flatMap((name) => {
      const id = toConversationId(name);
      if (!id) return [];
      const path = join(folder, name);
      const known = this.known?.get(id);
      return known?.path === path ? known : new Conversation(id, path, owner);
    });
  }

  /** One folder that cannot be read must not hide the others. */
  private guarded<T>(path: string, work: () => T): T | undefined {
    try {
      const result = work();
      this.problems.clear(path);
      return result;
    } catch (error) {
      this.problems.note(path, error);
      return undefined;
    }
  }
}
