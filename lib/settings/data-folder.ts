import { chmodSync, mkdirSync } from "node:fs";
import envPaths from "env-paths";
import { expandHome } from "@/lib/sources/roots";
import type { Host } from "@/lib/sources/source";

export function dataFolderOf(host: Host): string {
  const chosen = host.env.THREADKEEP_HOME;
  return chosen ? expandHome(chosen, host) : envPaths("threadkeep", { suffix: "" }).data;
}

/** Creates the folder, or closes an existing one to other users. On Windows it inherits the profile's protection. */
export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  try {
    chmodSync(path, 0o700);
  } catch {
    // Some file systems have no modes, and a mounted volume may belong to another user. `doctor` reports it.
  }
}
