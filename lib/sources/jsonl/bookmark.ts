/** Tells a file that has only grown from one that was rewritten, without reading it all again. */
import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { isPacked, storedBlocks } from "./blocks";

const SAMPLE_BYTES = 4096;

/** A file as it was at one moment. It holds none of its text. */
export interface Bookmark {
  inode: number;
  size: number;
  modifiedMs: number;
  /** Of the first and the last bytes. */
  digest: string;
}

function digestOf(path: string, size: number): string {
  const hash = createHash("sha256");
  const length = Math.min(size, SAMPLE_BYTES);
  for (const from of new Set([0, size - length])) {
    const [block] = storedBlocks(path, from);
    if (block) hash.update(block.subarray(0, length));
  }
  return hash.digest("base64url").slice(0, 16);
}

/** Take it before reading, so that a change during the read shows afterwards. */
export function bookmarkOf(path: string): Bookmark {
  const { ino, size, mtimeMs } = statSync(path);
  return { inode: ino, size, modifiedMs: mtimeMs, digest: digestOf(path, size) };
}

/** Whether all that the file held at `earlier` is still there, in the same place. */
export function hasOnlyGrown(path: string, earlier: Bookmark): boolean {
  const { ino, size, mtimeMs } = statSync(path);
  if (ino !== earlier.inode || size < earlier.size) return false;
  const isPossible = size === earlier.size ? mtimeMs === earlier.modifiedMs : !isPacked(path);
  return isPossible && digestOf(path, earlier.size) === earlier.digest;
}
