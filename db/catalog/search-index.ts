/**
 * The FTS5 tables, which Drizzle cannot describe. They hold no text of their own, so a row is removed by handing
 * back the words it was added with. `secure-delete` then takes the words out of the file, rather than masking them.
 * They record which rows have a word, not where in the row: that halves their size and the time to fill them,
 * and every hit is checked against its text anyway.
 * Text is folded before it gets here (`lib/catalog/search/words.ts`), which leaves the plainest tokenizer to do.
 */
export const SEARCH_TABLES = ["message_index", "title_index"] as const;
export type SearchTable = (typeof SEARCH_TABLES)[number];

export function createSearchTable(name: SearchTable): string {
  return `
    CREATE VIRTUAL TABLE ${name} USING fts5(words, content = '', columnsize = 0, detail = none, tokenize = 'ascii');
    CREATE VIRTUAL TABLE ${name}_terms USING fts5vocab(${name}, instance);
    INSERT INTO ${name} (${name}, rank) VALUES ('secure-delete', 1), ('hashsize', 8388608), ('automerge', 8);
  `;
}
