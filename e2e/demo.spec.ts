import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { AUDIT_TITLE } from "./support/history";
import { expect, test } from "./support/test";

test("the demo opens in the browser", async ({ page, serve }) => {
  await serve({ demo: true });
  await page.goto("/");
  await expect(page.getByText(AUDIT_TITLE).first()).toBeVisible();
});

test("the demo has one of everything, and every source reads it cleanly", async ({ serve }) => {
  const server = await serve({ demo: true });
  const { sessions } = (await server.get("/api/sessions")).body;
  const titled = (title) => sessions.find((session) => session.title === title);
  const open = async (title) =>
    (await server.get("/api/session", { session_id: titled(title).session_id })).body.session;

  const { children } = await open(AUDIT_TITLE);
  expect(children.map(({ state, child_count, spawn }) => [state, child_count, spawn?.task])).toEqual([
    ["done", 1, 0],
    ["done", 0, 1],
    ["failed", 0, 2],
  ]);
  expect((await open("Why is checkout p99 at four seconds?")).segment_ids).toHaveLength(3);
  expect(titled("Nightly backup check #212").automated).toBe(true);
  expect(titled("Choose a job queue").profile).toBe("research");

  const { sources, trash } = (await server.get("/api/status")).body;
  expect(sources.flatMap((source) => source.problems)).toEqual([]);
  expect(trash.count).toBe(1);
});

test("the demo looks at no real folder, and leaves nothing behind", async ({ home, serve }) => {
  const temporary = join(home, "tmp");
  mkdirSync(temporary);
  const elsewhere = join(home, "real");
  const agents = { HERMES_HOME: elsewhere, HERMES_WEBUI_STATE_DIR: elsewhere, CODEX_HOME: elsewhere };
  const server = await serve({ demo: true, env: { TMPDIR: temporary, TEMP: temporary, ...agents } });

  const { sources } = (await server.get("/api/status")).body;
  expect(sources.length).toBeGreaterThan(0);
  expect(sources.filter(({ path }) => !path.startsWith(temporary))).toEqual([]);
  await server.stop();
  expect(readdirSync(home, { recursive: true })).toEqual(["tmp"]);
});
