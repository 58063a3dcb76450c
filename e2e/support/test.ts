/**
 * The `test` of every journey. Fill `home` with history, call `serve()`, then `page.goto("/")`.
 * A test fails if its page threw or broke the content security policy.
 */
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { freePort, type ServeOptions, TestServer } from "./server";

interface Fixtures {
  /** An empty folder that the server takes for the user's home. Hermes is looked for in its `.hermes`. */
  home: string;
  port: number;
  serve(options?: ServeOptions): Promise<TestServer>;
  /** What went wrong in the browser so far. A test that provokes an error on purpose checks and empties it. */
  pageErrors: string[];
}

function reportViolations() {
  document.addEventListener("securitypolicyviolation", ({ violatedDirective, blockedURI }) => {
    reportError(new Error(`The content security policy (${violatedDirective}) blocked ${blockedURI}`));
  });
}

// biome-ignore-start lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
export const test = base.extend<Fixtures>({
  home: async ({}, use) => {
    const home = realpathSync(mkdtempSync(join(tmpdir(), "threadkeep-")));
    await use(home);
    rmSync(home, { recursive: true, force: true });
  },

  port: async ({}, use) => use(await freePort()),

  baseURL: ({ port }, use) => use(`http://127.0.0.1:${port}`),

  serve: async ({ home, port }, use, testInfo) => {
    const servers: TestServer[] = [];
    await use(async (options = {}) => {
      const server = new TestServer(home, port, options);
      servers.push(server);
      await server.start();
      return server;
    });
    for (const server of servers) {
      await server.stop();
      if (testInfo.status !== testInfo.expectedStatus) await testInfo.attach("server log", { body: server.log });
    }
  },

  pageErrors: ({}, use) => use([]),

  // It names `serve` so that pages close before their server stops.
  context: async ({ context, pageErrors, serve: _serve }, use) => {
    await context.addInitScript(reportViolations);
    context.on("weberror", (thrown) => pageErrors.push(thrown.error().message));
    await use(context);
    expect(pageErrors, "errors in the page").toEqual([]);
  },
});
// biome-ignore-end lint/correctness/noEmptyPattern: as above

export { expect };
