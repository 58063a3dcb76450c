import type { Database } from "better-sqlite3";
import type { BetterSQLite3Database } from "drizzle-orm/better-sqlite3";

type Connection = BetterSQLite3Database & { $client: Database };

/** Prepares a module's statements once for each connection. */
export function perConnection<T>(prepare: (connection: Connection) => T): (connection: Connection) => T {
  const prepared = new WeakMap<Connection, T>();
  return (connection) => {
    const value = prepared.get(connection) ?? prepare(connection);
    prepared.set(connection, value);
    return value;
  };
}
