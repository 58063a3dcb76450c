import type { SearchTable } from "@/db/catalog/search-index";
import { type Catalog, perCatalog } from "../database";
import { toWords } from "../search/words";

function writerOf(catalog: Catalog, table: SearchTable) {
  const insert = catalog.$client.prepare(`INSERT INTO ${table} (rowid, words) VALUES (?, ?)`);
  const remove = catalog.$client.prepare(`INSERT INTO ${table} (${table}, rowid, words) VALUES ('delete', ?, ?)`);
  return {
    /** `before` must be exactly the text that the row was last given, or undefined for a new row. */
    replace(rowid: number, before: string | undefined, after: string | undefined): void {
      if (before === after) return;
      if (before) remove.run(BigInt(rowid), toWords(before));
      if (after) insert.run(BigInt(rowid), toWords(after));
    },
  };
}

export const wordIndex = perCatalog((catalog) => ({
  messages: writerOf(catalog, "message_index"),
  titles: writerOf(catalog, "title_index"),
}));
