import { getTableColumns, type Placeholder, sql, type Table } from "drizzle-orm";

/** A placeholder for each column, named as in a row, so that a prepared insert runs with the row itself. */
export function placeholdersFor<T extends Table>(table: T) {
  const names = Object.keys(getTableColumns(table));
  return Object.fromEntries(names.map((name) => [name, sql.placeholder(name)])) as {
    [Name in keyof T["$inferSelect"]]: Placeholder;
  };
}
