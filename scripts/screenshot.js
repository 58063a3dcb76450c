/** Makes docs/screenshot.png: a session of the demo beside one of its subagents. */
import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "@playwright/test";
import { buildWhatChanged } from "./setup/build.js";
import { findChromium } from "./setup/chromium.js";
import { root } from "./setup/run.js";

/** @param {import("node:stream").Readable} output */
async function addressIn(output) {
  for await (const line of createInterface(output)) {
    const address = /http:\/\/\S+/.exec(line);
    if (address) return address[0];
  }
  throw new Error("The demo did not start.");
}

/** @param {import("@playwright/test").Page} page */
async function openSubagent(page) {
  const sidebar = page.getByRole("navigation", { name: "Sessions" });
  await sidebar.getByRole("link", { name: "Billing audit" }).click();
  await page.getByRole("main").getByRole("link", { name: "Postgres" }).click();
  await sidebar.getByRole("link", { name: "Postgres" }).waitFor();
  await page.getByRole("region", { name: "Transcript", exact: true }).press("Home");
  await page.getByRole("heading", { level: 1 }).click();
  // For the scrolling to end and the code to get its colours.
  await page.waitForTimeout(3_000);
}

buildWhatChanged();
const server = spawn(process.execPath, [join(root, "bin", "threadkeep.js"), "--demo", "--no-open", "--port=0"], {
  stdio: ["ignore", "pipe", "inherit"],
});
try {
  const address = await addressIn(server.stdout);
  const browser = await chromium.launch({ executablePath: findChromium() });
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 }, locale: "en-US" });
  await Promise.all([page.waitForResponse("**/api/events"), page.goto(address)]);
  await openSubagent(page);
  await page.screenshot({ path: join(root, "docs", "screenshot.png") });
  await browser.close();
} finally {
  server.kill();
}
