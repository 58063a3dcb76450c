import { accessSync, constants, existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { AppError } from "@/lib/model/errors";

/** Empty for a folder that is not there. */
export function namesIn(folder: string): string[] {
  return existsSync(join(folder, "/")) ? readdirSync(folder) : [];
}

export function checkRemovable(paths: string[]): void {
  for (const folder of new Set(paths.map((path) => dirname(path)))) {
    try {
      accessSync(folder, constants.W_OK);
    } catch {
      throw new AppError("unavailable", `${folder} cannot be written, so nothing was erased.`);
    }
  }
}
