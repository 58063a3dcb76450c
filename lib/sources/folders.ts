import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** Empty for a folder that is not there. */
export function namesIn(folder: string): string[] {
  return existsSync(join(folder, "/")) ? readdirSync(folder) : [];
}
