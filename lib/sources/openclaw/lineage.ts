/**
 * Finds a subagent's parent. The store names it by a key, which a reset hands on to another transcript, and forgets
 * even that when it archives the subagent, by default after an hour. The parent's record of the call remains.
 */
import { asFields } from "../fields";
import { headerOf } from "./header";
import type { StateFolder } from "./stores/state-folder";
import type { Stored } from "./stores/stored";
import { spawnedKey } from "./transcript/tools";

/** A subagent starts a little after its parent has recorded the call, or much later if it is queued. */
const QUEUE_SECONDS = 3600;

export class Lineage {
  private readonly parents = new Map<string, string>();
  private readonly starts = new Map<string, number>();
  private readonly spawns = new Map<string, { fingerprint: string; keys: Set<string | undefined> }>();

  constructor(private readonly state: StateFolder) {}

  parentOf(key: string | undefined, startedAt: number, spawnedBy: string | undefined): string | undefined {
    if (!key) return undefined;
    const holder = spawnedBy ? this.state.byKey(spawnedBy) : undefined;
    const isStillParent = holder !== undefined && this.startOf(holder) <= startedAt;
    const id = isStillParent ? holder.id : (this.parents.get(key) ?? this.spawnerOf(key, startedAt)?.id);
    if (id) this.parents.set(key, id);
    return id;
  }

  /** Only sessions that were under way at the time are read. That also rules out a later fork, which repeats the call. */
  private spawnerOf(key: string, startedAt: number): Stored | undefined {
    for (const stored of this.state.sessions.values()) {
      const wasUnderWay = stored.writtenAt > startedAt - QUEUE_SECONDS && this.startOf(stored) <= startedAt;
      if (wasUnderWay && this.spawnsOf(stored).has(key)) return stored;
    }
    return undefined;
  }

  private startOf(stored: Stored): number {
    const start = this.starts.get(stored.id) ?? headerOf(stored.log).startedAt;
    if (start !== undefined) this.starts.set(stored.id, start);
    return start ?? 0;
  }

  private spawnsOf({ id, fingerprint, log }: Stored): Set<string | undefined> {
    const known = this.spawns.get(id);
    if (known?.fingerprint === fingerprint) return known.keys;
    const keys = new Set<string | undefined>();
    try {
      for (const { entry } of log.lines({ containing: "childSessionKey" }))
        keys.add(spawnedKey(asFields(entry?.message)));
    } catch {
      // It is reported when that session itself is read.
    }
    this.spawns.set(id, { fingerprint, keys });
    return keys;
  }
}
