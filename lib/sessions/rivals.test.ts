import { mkdirSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { chat } from "@/lib/sources/hermes/testing/home";
import { scratchHome } from "@/lib/sources/hermes/testing/scratch-home";

const WARNING = [expect.stringContaining("hermes-webui is running")];
const LIVE = process.ppid;

function put(path: string, text = "") {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

const pidFile = (pid: number) => (folder) => put(join(folder, ".hermes", "webui.pid"), `${pid}\n`);
const journal = (pid: number) => (folder) => put(join(folder, `.hermes/webui/sessions/_turn_journal/x~${pid}.jsonl`));

/** An entry in the test's stand-in for `/proc`. */
const listed =
  (settings: string, sibling = "session_recovery.py") =>
  (folder) => {
    put(join(folder, "checkout", "api", sibling));
    put(join(folder, "other", "webui", "settings.json"));
    put(join(folder, "proc", "7", "cmdline"), "python3\0server.py\0");
    put(join(folder, "proc", "7", "environ"), `HOME=${folder}\0${settings}\0`);
    symlinkSync(join(folder, "checkout"), join(folder, "proc", "7", "cwd"), "junction");
  };

async function homeWith(trace) {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const { folder, hermes, start } = scratchHome();
  hermes.webSession("web", chat("web"));
  const path = trace(folder);
  const app = await start();
  app.engine.options.host.processFolder = join(folder, "proc");
  const laterWarnings = () => {
    vi.runOnlyPendingTimers();
    return app.services.status().warnings;
  };
  return { app, path, laterWarnings };
}

test.each([
  ["its pid file", pidFile(LIVE), WARNING],
  ["the journal of its latest turn", journal(LIVE), WARNING],
  ["the list of processes", listed(""), WARNING],
  ["a process that has ended", pidFile(99_999_999), []],
  ["a pid file from before the machine started", (folder) => utimesSync(pidFile(LIVE)(folder), 1, 1), []],
  ["a process on another home", listed("HERMES_HOME=~/other"), []],
  ["another program's server.py", listed("", "other.py"), []],
])("whether hermes-webui is running, going by %s", async (_, trace, expected) => {
  expect((await homeWith(trace)).laterWarnings()).toEqual(expected);
});

test("it is said from the start, before any change, and until hermes-webui has stopped", async () => {
  const { app, path, laterWarnings } = await homeWith(pidFile(LIVE));
  expect(app.services.status().warnings).toEqual(WARNING);
  rmSync(path);
  expect(laterWarnings()).toEqual([]);
});

test.each(["pin", "archive", "rename", "clear", "truncate", "delete"])(
  "the reply to %s says it too",
  async (action) => {
    const { app } = await homeWith(pidFile(LIVE));
    const { body } = await app.post(`/api/session/${action}`, { session_id: "web", title: "New", keep_count: 1 });
    expect(body.warnings).toEqual(WARNING);
  },
);
