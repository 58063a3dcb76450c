import { createHash } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { type BetterSQLite3Database, drizzle } from "drizzle-orm/better-sqlite3";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { state } from "@/db/catalog/schema";
import { createSearchTable, SEARCH_TABLES } from "@/db/catalog/search-index";
import { systemCodeOf } from "@/lib/model/errors";
import { packageRoot } from "@/lib/package-root";

export type Catalog = BetterSQLite3Database & { $client: Database.Database };

/** Raise this when a source reads the same files differently, or the indexed words change. It forces a rebuild. */
const DATA_VERSION = 1;

const catalogPath = (dataDir: string) => join(dataDir, "catalog.db");

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(systemCodeOf(error) ?? "");
}

/** Only while no connection is open. */
export function discardCatalog(dataDir: string): void {
  for (const suffix of ["-wal", "-shm", ""]) rmSync(catalogPath(dataDir) + suffix, { force: true });
}

function blueprint() {
  const migrations = readMigrationFiles({ migrationsFolder: join(packageRoot, "db", "catalog", "migrations") });
  const statements = [...migrations.flatMap((migration) => migration.sql), ...SEARCH_TABLES.map(createSearchTable)];
  // Words are folded by Unicode's tables, and must fold the same when they are removed as when they were added.
  const identity = JSON.stringify([statements, DATA_VERSION, process.versions.unicode]);
  return { statements, version: createHash("sha256").update(identity).digest().readInt32BE() };
}

function openExisting(dataDir: string, version: number): Database.Database | undefined {
  const sqlite = new Database(catalogPath(dataDir));
  try {
    if (sqlite.pragma("user_version", { simple: true }) === version) {
      sqlite.prepare("SELECT count(*) FROM sessions").get();
      return sqlite;
    }
  } catch (error) {
    if (!isDamage(error)) throw error;
  }
  sqlite.close();
  return undefined;
}

function create(dataDir: string, { statements, version }: ReturnType<typeof blueprint>): Database.Database {
  discardCatalog(dataDir);
  const sqlite = new Database(catalogPath(dataDir));
  sqlite.pragma("page_size = 16384");
  sqlite.pragma("journal_mode = WAL");
  sqlite.transaction(() => {
    for (const statement of statements) sqlite.exec(statement);
    drizzle(sqlite).insert(state).values({ id: 1, shape: 0 }).run();
    sqlite.pragma(`user_version = ${version}`);
  })();
  return sqlite;
}

/** The one writing connection. A catalog that is damaged, or of another version, is replaced by an empty one. */
export function openCatalog(dataDir: string): Catalog {
  const plan = blueprint();
  const sqlite = openExisting(dataDir, plan.version) ?? create(dataDir, plan);
  // A power cut may lose the last commits, which the next scan makes up for. It cannot damage the file.
  sqlite.pragma("synchronous = NORMAL");
  sqlite.pragma("secure_delete = ON");
  sqlite.pragma("journal_size_limit = 4194304");
  return drizzle(sqlite);
}

export function openCatalogReader(dataDir: string): Catalog {
  return drizzle(new Database(catalogPath(dataDir), { readonly: true }));
}

/** Prepares a module's statements once for each connection. */
export function perCatalog<T>(prepare: (catalog: Catalog) => T): (catalog: Catalog) => T {
  const prepared = new WeakMap<Catalog, T>();
  return (catalog) => {
    const value = prepared.get(catalog) ?? prepare(catalog);
    prepared.set(catalog, value);
    return value;
  };
}
