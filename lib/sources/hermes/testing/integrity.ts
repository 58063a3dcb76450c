import { expect } from "vitest";
import type { TestHome } from "./home";

/** Fails unless the agent's search indexes agree with its rows, and its foreign keys hold. */
export function checkIndexes(hermes: TestHome): void {
  for (const table of ["messages_fts", "messages_fts_trigram"]) {
    hermes.db.exec(`INSERT INTO ${table} (${table}, rank) VALUES ('integrity-check', 1)`);
  }
  expect(hermes.db.pragma("foreign_key_check")).toEqual([]);
}
