/** What would make the agent's database refuse an erase. All of it is found by reading. */
import type { Database } from "better-sqlite3";
import { AppError } from "@/lib/model/errors";
import { LEASE_TABLES, liveLease } from "../agent/leases";
import { columnsOf } from "../agent/queries";

/** Rows that are only about a session, and go with it. */
export const DEPENDENT_TABLES = [
  { table: "messages", key: "session_id" },
  { table: "session_model_usage", key: "session_id" },
  { table: "telegram_dm_topic_bindings", key: "session_id" },
  ...LEASE_TABLES,
];

interface Reference {
  table: string;
  key: string;
}

/** The agent's ledger of work. It has its own way to retire these rows. */
const LEDGER: Reference[] = [
  { table: "session_admissions", key: "target_session_id" },
  { table: "worker_executions", key: "session_id" },
];

const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;

function blockingReferences(sqlite: Database): Reference[] {
  const declared = sqlite
    .prepare<[], Reference>(`
      SELECT tables.name AS "table", keys."from" AS key
      FROM sqlite_master AS tables, pragma_foreign_key_list(tables.name) AS keys
      WHERE tables.type = 'table' AND keys."table" = 'sessions' AND keys.on_delete IN ('RESTRICT', 'NO ACTION')`)
    .all()
    .filter(({ table }) => table !== "sessions" && !DEPENDENT_TABLES.some((dependent) => dependent.table === table));
  return [...LEDGER.filter(({ table, key }) => columnsOf(sqlite, table).has(key)), ...declared];
}

export function checkQuiet(sqlite: Database, ids: readonly string[]): void {
  const lease = liveLease(sqlite, ids);
  if (lease) throw new AppError("conflict", lease);
}

/** For an erase that removes messages. */
export function checkMessagesErasable(sqlite: Database, ids: readonly string[]): void {
  checkQuiet(sqlite, ids);
  const trigger = sqlite.prepare(
    "SELECT 1 FROM sqlite_master WHERE type = 'trigger' AND name = 'messages_fts_cjk_delete'",
  );
  if (trigger.get()) {
    const cause = "This database's search index needs Hermes's own CJK tokenizer, so only Hermes can remove messages.";
    throw new AppError("unavailable", cause);
  }
}

export function checkSessionsErasable(sqlite: Database, ids: readonly string[]): void {
  checkMessagesErasable(sqlite, ids);
  for (const { table, key } of blockingReferences(sqlite)) {
    const referring = `SELECT 1 FROM ${quoted(table)} WHERE ${quoted(key)} IN (SELECT value FROM json_each(?))`;
    if (sqlite.prepare(referring).get(JSON.stringify(ids))) {
      throw new AppError("conflict", `Hermes's table ${table} still refers to this session. Delete it in Hermes.`);
    }
  }
}
