/**
 * Keeps the catalog in step with the sources. Work is done in short slices, and the thread is free for commands
 * in between. What is left to do is recorded in the catalog, so a restart just goes on.
 */
import { eq, notInArray, sql } from "drizzle-orm";
import { type SessionRow, sessions, UNREAD } from "@/db/catalog/schema";
import type { Overlays } from "@/lib/library/overlay";
import { AppError, messageOf } from "@/lib/model/errors";
import type { Mounts } from "@/lib/sources/mounts";
import { type Catalog, perCatalog } from "../database";
import { rowById, rowBySlot } from "../session-rows";
import { WordFollower, type WordThreadOptions } from "../word-index/word-follower";
import { Batch } from "./batch";
import { Publisher } from "./publisher";
import { type Job, readSession, type Workbench } from "./reading";
import { refreshSession, scanSource } from "./scanning";
import { SourceSchedule } from "./source-schedule";
import { linkSpawns } from "./spawn-linking";
import { Sweep } from "./sweep";
import { purgeLeftovers } from "./transcript-store";

const POLL_MS = 250;
const SLICE_MS = 5;
/** How long work may stay uncommitted. */
const BATCH_MS = 100;
const RETRY_MS = 30_000;

const firstWaiting = perCatalog((catalog) =>
  catalog
    .select({ slot: sessions.slot })
    .from(sessions)
    .where(eq(sessions.unread, sql.placeholder("unread")))
    .orderBy(sessions.slot)
    .limit(1)
    .prepare(),
);

export interface IndexerListener {
  /** Called after the commit, so whatever it names can be read. Both lists may be empty. */
  committed: (changed: string[], removed: string[]) => void;
  /** The catalog itself could not be written. */
  failed(error: unknown): void;
}

export class Indexer {
  /** False until everything that was found at start can be searched. */
  caughtUp = false;
  readonly bench: Workbench;
  readonly sweep: Sweep;
  readonly schedules: SourceSchedule[];
  private readonly batch: Batch;
  private readonly words: WordFollower;
  private scanning?: Job;
  private reading?: { slot: number; job: Job };
  private pollTimer?: NodeJS.Timeout;
  private nextSlice?: NodeJS.Immediate;
  private pausedUntilMs = 0;
  private retryAtMs = 0;
  /** The library may hold a change that never reached the catalog. */
  private isLibraryDue = true;

  constructor(
    private readonly catalog: Catalog,
    overlays: Overlays,
    mounts: Mounts,
    wordThread: Omit<WordThreadOptions, "ended">,
    private readonly listener: IndexerListener,
  ) {
    this.bench = { catalog, overlays, mounts, publisher: new Publisher(catalog, overlays), failures: new Map() };
    this.batch = new Batch(catalog, this.bench.publisher, (changed, removed) => {
      this.followWords();
      listener.committed(changed, removed);
    });
    this.words = new WordFollower(catalog, {
      ...wordThread,
      ended: (error) => (error ? this.pauseAfter(error) : this.wake()),
    });
    this.sweep = new Sweep(this.bench);
    this.schedules = mounts.all.map((mount) => new SourceSchedule(mount));
  }

  /** Applies the library and the list of sources at once, since either may have changed while nothing ran. */
  start(): void {
    const { mounts, publisher } = this.bench;
    this.transact(() => {
      const names = mounts.all.map((mount) => mount.root.name);
      for (const row of this.catalog.select().from(sessions).where(notInArray(sessions.source, names)).all()) {
        publisher.remove(row);
      }
      this.stepLibrary();
    });
    this.pollTimer = setInterval(() => this.poll(), POLL_MS);
    this.wake();
  }

  stop(): void {
    clearInterval(this.pollTimer);
    clearImmediate(this.nextSlice);
    this.pausedUntilMs = Number.POSITIVE_INFINITY;
    for (const schedule of this.schedules) schedule.close();
    this.batch.abandon();
    this.words.close();
  }

  /** Brings a session's row up to date now. Its messages follow in the background. */
  refresh(id: string): SessionRow | undefined {
    this.wake();
    return this.transact(() => refreshSession(this.bench, id, UNREAD.changed));
  }

  /** As `refresh`, in one commit. */
  refreshAll(ids: string[]): void {
    this.wake();
    this.transact(() => {
      for (const id of ids) refreshSession(this.bench, id, UNREAD.changed);
    });
  }

  /** Brings a session's row and its messages up to date now. Throws if they cannot be read. */
  sync(id: string): SessionRow | undefined {
    let row = this.refresh(id);
    if (row && this.reading?.slot === row.slot) this.reading = undefined;
    while (row && row.unread !== UNREAD.no) {
      const { slot } = row;
      this.transact(() => {
        for (const _ of readSession(this.bench, slot));
        if (this.bench.publisher.unmatched.delete(slot)) linkSpawns(this.bench, slot);
      });
      row = rowBySlot(this.catalog, slot);
      if (row?.unread === UNREAD.failed) break;
    }
    const failure = this.bench.failures.get(row?.id ?? id);
    if (failure) throw new AppError("unavailable", `This session cannot be read: ${messageOf(failure.error)}`);
    return row;
  }

  /** Scans every source and does all that is waiting, without a pause. */
  syncAll(): void {
    this.scanning = undefined;
    for (const schedule of this.schedules) schedule.due = true;
    do {
      while (this.slice());
      this.words.applyAll();
    } while (this.slice());
  }

  /** Takes removed text out of the catalog's file and its log, which is otherwise left for quiet moments. */
  scrub(): void {
    this.reading = undefined;
    this.words.scrub(() =>
      this.transact(() => {
        while (purgeLeftovers(this.catalog));
      }),
    );
    this.transact(() => this.words.trimLog());
    this.catalog.$client.pragma("wal_checkpoint(TRUNCATE)");
  }

  private transact<T>(work: () => T): T {
    return this.restartingJobsOnError(() => {
      const result = this.batch.add(work);
      this.batch.commit();
      return result;
    });
  }

  /** An error rolls the batch back, so the jobs that were part of it must start over. */
  private restartingJobsOnError<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      this.scanning = this.reading = undefined;
      this.isLibraryDue = true;
      for (const schedule of this.schedules) schedule.due = true;
      throw error;
    }
  }

  private poll(): void {
    for (const schedule of this.schedules) {
      if (schedule.poll()) this.sweep.databaseWritten(schedule.mount.root.name);
    }
    if (this.caughtUp && !this.reading && !this.nextSlice) {
      const slot = this.sweep.next();
      if (slot !== undefined) this.reading = { slot, job: readSession(this.bench, slot, true) };
    }
    const isRetryDue = this.bench.failures.size > 0 && performance.now() > this.retryAtMs;
    if (this.reading || isRetryDue || !this.caughtUp || this.schedules.some((schedule) => schedule.due)) this.wake();
  }

  private wake(): void {
    if (this.nextSlice || performance.now() < this.pausedUntilMs) return;
    this.nextSlice = setImmediate(() => {
      this.nextSlice = undefined;
      try {
        if (this.slice()) this.wake();
      } catch (error) {
        this.pauseAfter(error);
      }
    });
  }

  private pauseAfter(error: unknown): void {
    this.pausedUntilMs = performance.now() + RETRY_MS;
    this.listener.failed(error);
  }

  private followWords(): void {
    try {
      if (this.words.follow()) this.wake();
    } catch {
      // What was committed has not failed. `settle` will meet the same error, and report it.
      this.wake();
    }
  }

  /** False when there is nothing left to do. */
  private slice(): boolean {
    const deadline = performance.now() + SLICE_MS;
    return this.restartingJobsOnError(() => {
      const hasMore = this.batch.add(() => {
        while (this.step()) if (performance.now() > deadline) return true;
        return false;
      });
      if (!hasMore || this.batch.ageMs > BATCH_MS) this.batch.commit();
      return hasMore || this.settle();
    });
  }

  /** What is left once all is read. Leftovers wait for the word index, lest their removal hold up new words. */
  private settle(): boolean {
    const hasMoreWords = this.words.follow();
    this.words.letFinish();
    if (this.words.isBehind) return hasMoreWords;
    this.caughtUp = true;
    return this.transact(() => {
      this.words.trimLog();
      return purgeLeftovers(this.catalog);
    });
  }

  /** One small piece of the most pressing work. */
  private step(): boolean {
    return this.stepLibrary() || this.stepScan() || this.stepRead() || this.stepLink() || this.retryFailed();
  }

  private stepLibrary(): boolean {
    if (!this.isLibraryDue) return false;
    this.isLibraryDue = false;
    const { overlays, publisher } = this.bench;
    const overlaid = this.catalog.select({ id: sessions.id }).from(sessions).where(eq(sessions.overlaid, true)).all();
    for (const id of new Set([...overlays.sessionIds(), ...overlaid.map((row) => row.id)])) {
      publisher.update(rowById(this.catalog, id)?.slot ?? null);
    }
    return true;
  }

  private stepScan(): boolean {
    const schedule = this.scanning ? undefined : this.schedules.find((candidate) => candidate.due);
    if (schedule) this.scanning = this.scan(schedule);
    if (!this.scanning) return false;
    if (this.scanning.next().done) this.scanning = undefined;
    return true;
  }

  private *scan(schedule: SourceSchedule): Job {
    const urgency = schedule.scannedAt === null ? UNREAD.backlog : UNREAD.changed;
    schedule.started();
    yield* scanSource(this.bench, schedule.mount, urgency);
    schedule.finished();
  }

  private stepRead(): boolean {
    if (!this.reading) {
      const waiting = (unread: number) => firstWaiting(this.catalog).get({ unread });
      const next = waiting(UNREAD.changed) ?? waiting(UNREAD.backlog);
      if (!next) return false;
      this.reading = { slot: next.slot, job: readSession(this.bench, next.slot) };
    }
    if (this.reading.job.next().done) this.reading = undefined;
    return true;
  }

  private stepLink(): boolean {
    const { unmatched } = this.bench.publisher;
    const [slot] = unmatched;
    if (slot === undefined) return false;
    unmatched.delete(slot);
    linkSpawns(this.bench, slot);
    return true;
  }

  private retryFailed(): boolean {
    if (performance.now() < this.retryAtMs) return false;
    this.retryAtMs = performance.now() + RETRY_MS;
    const failed = eq(sessions.unread, UNREAD.failed);
    return this.catalog.update(sessions).set({ unread: UNREAD.backlog }).where(failed).run().changes > 0;
  }
}
