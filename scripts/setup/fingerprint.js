import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

const NOT_AN_INPUT = /^\.|\.test\.tsx?$/;

/** @param {string} folder @param {string} path @returns {string[]} */
function filesAt(folder, path) {
  const stats = statSync(join(folder, path), { throwIfNoEntry: false });
  if (!stats) return [];
  if (!stats.isDirectory()) return [path];
  return readdirSync(join(folder, path))
    .filter((name) => !NOT_AN_INPUT.test(name))
    .sort()
    .flatMap((name) => filesAt(folder, `${path}/${name}`));
}

/**
 * A hash of the names and contents of files and folders. Times play no part, since a checkout or a copy changes them.
 * @param {string} folder @param {string[]} paths
 */
export function fingerprint(folder, paths) {
  const hash = createHash("sha256");
  for (const file of paths.flatMap((path) => filesAt(folder, path))) {
    const content = readFileSync(join(folder, file));
    hash.update(`${file}\0${content.length}\0`).update(content);
  }
  return hash.digest("hex");
}
