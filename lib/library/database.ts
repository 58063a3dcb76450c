import { join } from "node:path";
import Database from "better-sqlite3";
import { type BetterSQLite3Database, drizzle } from "drizzle-orm/better-sqlite3";
import { migrate } from "drizzle-orm/better-sqlite3/migrator";
import { packageRoot } from "@/lib/package-root";

export type Library = BetterSQLite3Database & { $client: Database.Database };

export function openLibrary(dataDir: string): Library {
  const sqlite = new Database(join(dataDir, "library.db"));
  sqlite.pragma("journal_mode = WAL");
  sqlite.pragma("synchronous = FULL");
  sqlite.pragma("secure_delete = ON");
  const library = drizzle(sqlite);
  migrate(library, { migrationsFolder: join(packageRoot, "db", "library", "migrations") });
  return library;
}
