import { getTableColumns, getTableName, type Table } from "drizzle-orm";
import type { Catalog } from "../database";

/**
 * A prepared insert of whole rows. Drizzle's own looks at the class of every parameter on every run,
 * which costs more than the insert does, and a first index makes a million of them.
 */
export function rowInserter<T extends Table>(catalog: Catalog, table: T): (row: T["$inferSelect"]) => void {
  const columns = Object.entries(getTableColumns(table));
  const names = columns.map(([, column]) => `"${column.name}"`);
  const statement = catalog.$client.prepare(
    `INSERT INTO "${getTableName(table)}" (${names.join()}) VALUES (${names.map(() => "?").join()})`,
  );
  return (row) => {
    statement.run(...columns.map(([key, column]) => (row[key] === null ? null : column.mapToDriverValue(row[key]))));
  };
}
