import { appendFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";

const START_SECONDS = 1_780_000_000;

let ticks = 0;
/** Unix seconds, one later at each call. */
export const steadyClock = () => START_SECONDS + ticks++;

/** Shared by the files of one store, so that each line is later than the one before. */
export class Clock {
  constructor(public seconds = START_SECONDS) {}

  tick(seconds = 1): string {
    this.seconds += seconds;
    return new Date(this.seconds * 1000).toISOString();
  }
}

/** A JSONL file that is written as an agent would: each line at once. */
export class LogFile {
  constructor(readonly path: string) {
    mkdirSync(dirname(path), { recursive: true });
    this.raw("");
  }

  raw(text: string) {
    appendFileSync(this.path, text);
    return this;
  }

  line(entry: object) {
    return this.raw(`${JSON.stringify(entry)}\n`);
  }
}
