/** An agent's store as the JSONL versions keep it. */
import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type TranscriptOptions, TranscriptWriter } from "./transcript";

export class FileStore {
  readonly path: string;
  private readonly index = new Map<string, { sessionId: string }>();

  constructor(stateFolder: string, agentId = "main") {
    this.path = join(stateFolder, "agents", agentId, "sessions");
    mkdirSync(this.path, { recursive: true });
  }

  fileOf(id: string) {
    return join(this.path, `${id}.jsonl`);
  }

  start(key: string, entry: object = {}, options: TranscriptOptions = {}) {
    const { id = randomUUID() } = options;
    const writer = new TranscriptWriter((json) => appendFileSync(this.fileOf(id), `${json}\n`), { ...options, id });
    writeFileSync(join(this.path, `${id}.trajectory.jsonl`), `${JSON.stringify({ sessionKey: key })}\n`);
    // As in a store that was moved here from another machine.
    const sessionFile = `/home/user/.openclaw/agents/main/sessions/${id}.jsonl`;
    this.patch(key, { sessionId: id, sessionFile, updatedAt: 1_780_000_000_000, ...entry });
    return writer;
  }

  patch(key: string, fields: object) {
    this.index.set(key, { sessionId: "", ...this.index.get(key), ...fields });
    this.save();
  }

  forget(id: string) {
    for (const [key, entry] of this.index) if (entry.sessionId === id) this.index.delete(key);
    this.save();
  }

  /** Returns the archive's path. */
  archive(id: string, reason: "reset" | "deleted", stamp = "2026-03-04T05-06-07.890Z") {
    const path = `${this.fileOf(id)}.${reason}.${stamp}`;
    renameSync(this.fileOf(id), path);
    this.forget(id);
    return path;
  }

  private save() {
    writeFileSync(join(this.path, "sessions.json"), JSON.stringify(Object.fromEntries(this.index)));
  }
}
