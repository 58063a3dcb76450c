/** Decides when one source is scanned: soon after a change, and now and then in case a change went unseen. */
import { now } from "@/lib/model/time";
import type { Mount } from "@/lib/sources/mounts";
import { SourceWatcher } from "./watcher";

const FULL_SCAN_EVERY_MS = 120_000;
/** After a scan, a busy source waits this many times as long as the scan took, but no longer than the limit. */
const REST_FACTOR = 5;
const LONGEST_REST_MS = 750;

export class SourceSchedule {
  /** Unix seconds; null until the first scan has ended. */
  scannedAt: number | null = null;
  due = true;
  private readonly watcher: SourceWatcher;
  private startedMs = 0;
  private restUntilMs = 0;

  constructor(readonly mount: Mount) {
    this.watcher = new SourceWatcher(mount.source);
  }

  /** True when a database of the source was written to. */
  poll(): boolean {
    const time = performance.now();
    if (time < this.restUntilMs) return false;
    const change = this.watcher.poll();
    this.due ||= change !== undefined || time - this.startedMs > FULL_SCAN_EVERY_MS;
    return change === "inside";
  }

  started(): void {
    this.due = false;
    this.startedMs = performance.now();
  }

  finished(): void {
    const time = performance.now();
    this.restUntilMs = time + Math.min(LONGEST_REST_MS, (time - this.startedMs) * REST_FACTOR);
    this.scannedAt = now();
    this.watcher.update();
  }

  /** The scan that this calls for finds what happens meanwhile, and ends by watching again. */
  unwatch(): void {
    this.watcher.close();
    this.due = true;
  }

  close(): void {
    this.watcher.close();
  }
}
