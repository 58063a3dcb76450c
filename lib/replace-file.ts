import { randomBytes } from "node:crypto";
import { realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";

/**
 * Afterwards the file holds all of its old text or all of the new, whatever goes wrong, and only its owner can read it.
 * For a file that stands alone: a change to a session goes through `lib/library/journal.ts`.
 */
export function replaceFile(path: string, text: string): void {
  const existing = statSync(path, { throwIfNoEntry: false });
  // A device or a pipe is written to, never replaced.
  if (existing && !existing.isFile()) return void writeFileSync(path, text);

  const target = existing ? realpathSync(path) : path;
  const draft = `${target}.tmp.${randomBytes(4).toString("hex")}`;
  try {
    writeFileSync(draft, text, { flag: "wx", mode: 0o600, flush: true });
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
