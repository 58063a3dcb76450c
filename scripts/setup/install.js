import { existsSync } from "node:fs";
import { join } from "node:path";
import { readJson, root, runNpm } from "./run.js";

/** @typedef {Record<string, { version?: string, optional?: boolean }>} Packages */

/** Compares the lock file with npm's own record of `node_modules`, which it writes last. @param {string} folder */
export function isInstalled(folder) {
  const record = join(folder, "node_modules", ".package-lock.json");
  if (!existsSync(record)) return false;
  /** @type {Packages} */
  const installed = readJson(record).packages;
  /** @type {Packages} */
  const wanted = readJson(join(folder, "package-lock.json")).packages;

  return Object.entries(wanted).every(([path, { version, optional }]) => {
    const isProject = path === "";
    const found = installed[path];
    return isProject || (found ? found.version === version : optional);
  });
}

export function installIfNeeded() {
  if (isInstalled(root)) return;
  console.error("Installing dependencies. Where SQLite has to be compiled, this takes a few minutes.");
  runNpm(["ci", "--include=dev", "--no-audit", "--no-fund"]);
}
