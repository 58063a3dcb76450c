/** Runs programs from the project's folder. Like everything in this folder, it works before anything is installed. */
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {import("node:child_process").SpawnSyncOptions} Options */

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** @param {string} path */
export function readJson(path) {
  return JSON.parse(readFileSync(path, "utf8"));
}

/** @param {string} command @param {string[]} args @param {Options} [options] */
export function succeeds(command, args, options) {
  // Progress goes to stderr, which keeps `npm start -- list --json` fit for a pipe.
  return spawnSync(command, args, { cwd: root, stdio: ["ignore", 2, 2], ...options }).status === 0;
}

/** @param {string} reason @returns {never} */
export function fail(reason) {
  console.error(reason);
  process.exit(1);
}

/** Ends this process if the program fails. @param {string} command @param {string[]} args @param {Options} [options] */
export function run(command, args, options) {
  if (!succeeds(command, args, options)) fail(`Failed: ${[command, ...args].join(" ")}`);
}

/** @param {string[]} args @param {Options} [options] */
export function runNpm(args, options) {
  // On Windows `npm` is a batch file, which only a shell can start.
  run("npm", args, { shell: process.platform === "win32", ...options });
}

/** The script behind a dependency's command, for Node to run. @param {string} name @param {string} [command] */
export function scriptOf(name, command = name) {
  const folder = join(root, "node_modules", name);
  const { bin } = readJson(join(folder, "package.json"));
  return join(folder, typeof bin === "string" ? bin : bin[command]);
}
