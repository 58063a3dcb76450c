import { homedir } from "node:os";
import type { EngineOptions } from "@/lib/engine/engine";
import { AppError } from "@/lib/model/errors";
import type { RootSetting } from "@/lib/sources/roots";
import { dataFolderOf } from "./data-folder";

/** Reads the value of `--source KIND=PATH`. */
export function parseSourceFlag(text: string): RootSetting {
  const [, kind, path] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!kind || !path) throw new AppError("bad_request", `--source takes KIND=PATH, not "${text}".`);
  return { kind, path };
}

/** The user's own data folder and agents, as opposed to the demo's. */
export function realEngineOptions(): EngineOptions {
  const { env, platform } = process;
  const processFolder = platform === "linux" ? "/proc" : undefined;
  const host = { env: { ...env }, home: homedir(), platform, processFolder };
  return { dataDir: dataFolderOf(host), host, roots: [] };
}
