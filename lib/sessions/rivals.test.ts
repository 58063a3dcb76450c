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
  const { folder, hermes, start } = scratchHome();
  hermes.webSession("web", chat("web")).agentSession("cli", "cli", chat("cli"));
  const path = trace(folder);
  const app = await start();
  app.engine.options.host.processFolder = join(folder, "proc");
  const warningsOf = async (action, session_id = "web") =>
    (await app.post(`/api/session/${action}`, { session_id, title: "New", keep_count: 1 })).body.warnings;
  return { app, path, warningsOf };
}

test.each([
  ["its pid file", pidFile(LIVE), WARNING],
  ["the journal of its latest turn", journal(LIVE), WARNING],
  ["the list of processes", listed(""), WARNING],
  ["a process that has ended", pidFile(99_999_999), undefined],
  ["a pid file from before the machine started", (folder) => utimesSync(pidFile(LIVE)(folder), 1, 1), undefined],
  ["a process on another home", listed("HERMES_HOME=~/other"), undefined],
  ["another program's server.py", listed("", "other.py"), undefined],
])("whether hermes-webui is running, going by %s", async (_, trace, expected) => {
  expect(await (await homeWith(trace)).warningsOf("pin")).toEqual(expected);
});

test.each(["archive", "rename", "clear", "truncate", "delete"])("%s warns of it", async (action) => {
  expect(await (await homeWith(pidFile(LIVE))).warningsOf(action)).toEqual(WARNING);
});

test("nothing is said of a change to the library alone, nor once hermes-webui has stopped", async () => {
  const { app, path, warningsOf } = await homeWith(pidFile(LIVE));
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  expect(await warningsOf("pin", "cli")).toBeUndefined();
  await warningsOf("pin");
  expect(app.services.status().warnings).toEqual(WARNING);
  rmSync(path);
  vi.runOnlyPendingTimers();
  expect(app.services.status().warnings).toEqual([]);
});
