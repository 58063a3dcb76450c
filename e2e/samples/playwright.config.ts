/** The samples are not part of the repository, so they are checked apart from `npm test`. */
import { defineConfig } from "@playwright/test";
import journeys from "../../playwright.config";

export default defineConfig({
  ...journeys,
  testDir: ".",
  testMatch: "*.sample.ts",
  globalSetup: "../support/build.ts",
});
