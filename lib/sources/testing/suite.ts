/** What must hold for every source, tested through the whole app. */
import { describe } from "vitest";
import type { OpenBuilder } from "./store-builder";
import { actionTests } from "./suite-actions";
import { damageTests } from "./suite-damage";
import { readingTests } from "./suite-reading";

interface SuiteOptions {
  /** Threadkeep keeps marks and deletions in this store itself. */
  isWritten?: boolean;
}

export function sourceSuite(name: string, openBuilder: OpenBuilder, { isWritten = false }: SuiteOptions = {}) {
  describe(name, () => {
    readingTests(openBuilder);
    actionTests(openBuilder, isWritten);
    damageTests(openBuilder);
  });
}
