import { availableParallelism } from "node:os";
import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/setup/chromium.js";

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./e2e/support/build.ts",
  fullyParallel: true,
  // A journey spends much of its time waiting, so even two cores can run two.
  workers: Math.max(2, Math.floor(availableParallelism() / 2)),
  forbidOnly: Boolean(process.env.CI),
  // Generous, because no test asserts on time: these only end one that hangs.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    launchOptions: { executablePath: findChromium() },
    locale: "en-US",
    screenshot: "only-on-failure",
  },
});
