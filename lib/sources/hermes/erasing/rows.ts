/**
 * The only code that writes to `state.db`. The agent waits one second for the write lock, so each transaction is
 * short, and is followed by a pause in which the agent gets its turn.
 */
import Database from "better-sqlite3";
import { AppError, isAppError, messageOf, systemCodeOf } from "@/lib/model/errors";
import { columnsOf } from "../agent/queries";
import { checkQuiet, DEPENDENT_TABLES } from "./refusals";

const BUSY_TIMEOUT_MS = 5_000;
/** SQLite's busy handler never sleeps longer than 100 ms. */
const LONGEST_PAUSE_MS = 110;
/** What one transaction takes out of the search indexes: about a tenth of a second's work for a trigram index. */
const BATCH_BYTES = 300_000;
/** What a row costs besides its text. */
const ROW_BYTES = 100;
const IN_LIST = "IN (SELECT value FROM json_each(?))";

interface Target {
  path: string;
  /** Sessions, parents before their children. No lease may be live on any of them. */
  ids: readonly string[];
  /** Called after each commit. */
  noteLoss?: () => void;
}

class Connection {
  readonly sqlite: Database.Database;
  private readonly messageColumns: Set<string>;
  private pauseMs = 0;

  constructor(private readonly target: Target) {
    this.sqlite = new Database(target.path, { fileMustExist: true, timeout: BUSY_TIMEOUT_MS });
    this.sqlite.pragma("foreign_keys = ON");
    this.sqlite.pragma("secure_delete = ON");
    this.messageColumns = columnsOf(this.sqlite, "messages");
  }

  has(table: string, column: string): boolean {
    return columnsOf(this.sqlite, table).has(column);
  }

  run(statement: string, ...values: unknown[]): void {
    this.sqlite.prepare(statement).run(values.map((value) => (Array.isArray(value) ? JSON.stringify(value) : value)));
  }

  transact(work: () => void, ending: "COMMIT" | "ROLLBACK" = "COMMIT"): void {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, this.pauseMs);
    this.sqlite.exec("BEGIN IMMEDIATE");
    const started = performance.now();
    try {
      checkQuiet(this.sqlite, this.target.ids);
      work();
      this.sqlite.exec(ending);
      if (ending === "COMMIT") this.target.noteLoss?.();
    } finally {
      if (this.sqlite.inTransaction) this.sqlite.exec("ROLLBACK");
    }
    this.pauseMs = Math.min(LONGEST_PAUSE_MS, performance.now() - started + 5);
  }

  get textColumns(): string[] {
    return ["content", "tool_calls"].filter((column) => this.messageColumns.has(column));
  }

  /** The ids of some message rows, split into as many transactions as their size calls for. */
  batches(column: "session_id" | "rowid", values: readonly unknown[]): number[][] {
    if (!this.messageColumns.has("session_id")) return [];
    const size = this.textColumns.map((name) => `coalesce(octet_length(${name}), 0)`).join(" + ") || "0";
    const rows = this.sqlite
      .prepare<[string, string], { id: number; bytes: number }>(`
        SELECT rowid AS id, ${size} AS bytes FROM messages WHERE ${column} ${IN_LIST} AND session_id ${IN_LIST}`)
      .all(JSON.stringify(values), JSON.stringify(this.target.ids));
    const batches: number[][] = [];
    let room = 0;
    for (const { id, bytes } of rows) {
      if (room <= 0) batches.push([]);
      room = (room <= 0 ? BATCH_BYTES : room) - bytes - ROW_BYTES;
      batches.at(-1)?.push(id);
    }
    return batches;
  }
}

function withConnection(target: Target, work: (connection: Connection) => void): void {
  let connection: Connection | undefined;
  try {
    connection = new Connection(target);
    work(connection);
  } catch (error) {
    if (isAppError(error)) throw error;
    const code = systemCodeOf(error) ?? "";
    const message = `Hermes's database ${target.path} refused: ${messageOf(error)}.`;
    if (code === "SQLITE_FULL") throw new AppError("storage_full", message);
    throw new AppError(code.startsWith("SQLITE_CONSTRAINT") ? "conflict" : "unavailable", message);
  } finally {
    connection?.sqlite.close();
  }
}

/** Messages go before their session, because the triggers of the trigram index look the session up. */
function removeSessions(connection: Connection, ids: readonly string[], tables = DEPENDENT_TABLES): void {
  const hashes = connection.has("sessions", "system_prompt_hash")
    ? connection.sqlite
        .prepare(`SELECT system_prompt_hash FROM sessions WHERE id ${IN_LIST}`)
        .pluck()
        .all(JSON.stringify(ids))
    : [];
  for (const { table, key } of tables) {
    if (connection.has(table, key)) connection.run(`DELETE FROM ${table} WHERE ${key} ${IN_LIST}`, ids);
  }
  if (connection.has("sessions", "parent_session_id")) {
    connection.run(`UPDATE sessions SET parent_session_id = NULL WHERE parent_session_id ${IN_LIST}`, ids);
  }
  connection.run(`DELETE FROM sessions WHERE id ${IN_LIST}`, ids);
  if (hashes.some(Boolean) && connection.has("system_prompts", "hash")) {
    const isUnused = "NOT EXISTS (SELECT 1 FROM sessions WHERE system_prompt_hash = system_prompts.hash)";
    connection.run(`DELETE FROM system_prompts WHERE hash ${IN_LIST} AND ${isUnused}`, hashes);
  }
}

/** Sets off every trigger that the real thing will, and takes it all back. */
function rehearse(connection: Connection, ids: readonly string[], someMessages: number[]): void {
  connection.transact(() => {
    connection.sqlite.pragma("defer_foreign_keys = ON");
    connection.run(`DELETE FROM messages WHERE rowid ${IN_LIST}`, someMessages);
    const others = DEPENDENT_TABLES.filter(({ table }) => table !== "messages");
    removeSessions(connection, ids, others);
  }, "ROLLBACK");
}

/** A session's row and its messages go in one transaction. */
export function eraseSessions(target: Target): void {
  const { ids } = target;
  withConnection(target, (connection) => {
    const isSmall = connection.batches("session_id", ids).length <= 1;
    if (isSmall) return connection.transact(() => removeSessions(connection, ids));

    const work = ids.toReversed().map((id) => ({ id, batches: connection.batches("session_id", [id]) }));
    const firstOfEach = work.flatMap(({ batches }) => batches[0]?.[0] ?? []);
    rehearse(connection, ids, firstOfEach);
    const blanks = connection.textColumns.map((column) => `${column} = ${column === "content" ? "''" : "NULL"}`);
    for (const { id, batches } of work) {
      // Taking text out of the search indexes is the slow part, so a long session's rows are emptied first.
      for (const batch of batches.slice(1)) {
        connection.transact(() =>
          connection.run(`UPDATE messages SET ${blanks.join(", ")} WHERE rowid ${IN_LIST}`, batch),
        );
      }
      connection.transact(() => removeSessions(connection, [id]));
    }
  });
}

/** The agent's counters are kept by whoever writes, and count only what the model still sees. */
function discount(connection: Connection, batch: number[]): void {
  const isActive = connection.has("messages", "active") ? "active IS NOT 0" : "1";
  const calls = "iif(json_valid(tool_calls), json_array_length(tool_calls), 0)";
  const counters = { message_count: "1", ...(connection.has("messages", "tool_calls") && { tool_call_count: calls }) };
  for (const [counter, amount] of Object.entries(counters)) {
    if (!connection.has("sessions", counter)) continue;
    connection.run(
      `UPDATE sessions SET ${counter} = max(0, ${counter} - gone.amount)
       FROM (SELECT session_id, sum(${amount}) AS amount FROM messages WHERE rowid ${IN_LIST} AND ${isActive} GROUP BY 1) AS gone
       WHERE sessions.id = gone.session_id`,
      batch,
    );
  }
}

/** Removes some of the messages of the target's sessions. */
export function eraseMessages(target: Target, rowIds: readonly number[]): void {
  withConnection(target, (connection) => {
    for (const batch of connection.batches("rowid", rowIds)) {
      connection.transact(() => {
        discount(connection, batch);
        connection.run(`DELETE FROM messages WHERE rowid ${IN_LIST}`, batch);
      });
    }
  });
}
