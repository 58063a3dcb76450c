import { existsSync } from "node:fs";
import { AppError, messageOf } from "@/lib/model/errors";
import type { Problem } from "@/lib/model/status";

/** The files that could not be read, each once. */
export class Problems {
  private readonly reasons = new Map<string, string>();

  /** Returns the error for whoever cannot do without the file. */
  note(path: string, cause: unknown): AppError {
    this.reasons.set(path, messageOf(cause));
    return new AppError("unavailable", `${path} cannot be read. ${messageOf(cause)}`);
  }

  clear(path: string): void {
    this.reasons.delete(path);
  }

  list(): Problem[] {
    for (const path of this.reasons.keys()) if (!existsSync(path)) this.clear(path);
    return [...this.reasons].map(([path, reason]) => ({ path, reason }));
  }
}
