/**
 * How many message rows each session has. `sessions.message_count` is kept by the writer and can lag, and counting
 * a million rows after every write is too slow, so the count is made once and then follows the new rows.
 */
import type { Queries } from "./queries";

export interface Tally {
  count: number;
  lastId: number;
  /** Kept only for a store with no index to find them by. */
  ids: number[];
}

const NONE: Readonly<Tally> = { count: 0, lastId: 0, ids: [] };

export class Tallies {
  private readonly bySession = new Map<string, Tally>();
  private total = 0;
  private lastId = 0;

  constructor(private readonly queries: Queries) {
    if (!queries.messageIds) return;
    for (const { owner, count, lastId } of queries.tallies.all()) {
      this.bySession.set(owner, { count, lastId, ids: [] });
      this.total += count;
      this.lastId = Math.max(this.lastId, lastId);
    }
  }

  of(sessionId: string): Readonly<Tally> {
    return this.bySession.get(sessionId) ?? NONE;
  }

  /** Takes in the rows that were added since the last call. */
  catchUp(): void {
    for (;;) {
      const rows = this.queries.ownersAfter.all(this.lastId);
      if (rows.length === 0) return;
      for (const { id, owner } of rows) {
        const tally = this.bySession.get(owner) ?? { count: 0, lastId: 0, ids: [] };
        this.bySession.set(owner, tally);
        if (!this.queries.messageIds) tally.ids.push(id);
        tally.count += 1;
        tally.lastId = this.lastId = id;
      }
      this.total += rows.length;
    }
  }

  /** False once rows have been removed. Ask in the same transaction as `catchUp`. */
  isComplete(): boolean {
    return this.queries.messageCount.get() === this.total;
  }
}
