/** A Codex thread: a command that fails, a patch, and a subagent that looks for more of the same. */
import { join } from "node:path";
import { RolloutLog, spawnedBy } from "@/lib/sources/codex/testing/rollout-log";
import { Clock } from "@/lib/sources/testing/log-file";
import { hours, paragraphs } from "./script";

const WORKSPACE = "/home/user/code/importer";
const TASK = "Find every other open() of a customer's file in importer/ that does not name its encoding.";
const FOUND =
  "There is one more: `price_lists.py:31`. It reads only files that we write ourselves, and those have no BOM.";

const FAILURE = `Traceback (most recent call last):
  File "importer/orders.py", line 22, in read_orders
    order_id = row["order_id"]
KeyError: 'order_id'`;

const PATCH = `*** Begin Patch
*** Update File: importer/orders.py
@@ def read_orders(path):
-    with open(path) as file:
+    # Excel starts a UTF-8 file with a byte order mark.
+    with open(path, encoding="utf-8-sig", newline="") as file:
         for row in csv.DictReader(file):
*** End Patch`;

function exec(log: RolloutLog, cmd: string, output: string, exitCode = 0): void {
  const callId = `call_${log.clock.tick(6)}`;
  log.call(callId, "exec_command", { cmd }).tokens(11_400, 120);
  log.output(callId, `Wall time: 0.1 seconds\nProcess exited with code ${exitCode}\nOutput:\n${output}`);
}

export function writeCodexHome(home: string, now: number): void {
  const root = join(home, ".codex");
  const common = { cwd: WORKSPACE, model: "gpt-5-codex", clock: new Clock(now - hours(5) * 60) };
  const log = new RolloutLog(root, { ...common, threadId: "019e7c41-52a0-7b13-8f6e-3d94a1c7e205" });
  log.message("user", `<environment_context>\n  <cwd>${WORKSPACE}</cwd>\n  <shell>zsh</shell>\n</environment_context>`);
  log.prompt("samples/march.csv will not import, though it looks exactly like February's. Why?");
  log.event("thread_name_updated", { thread_name: "March orders will not import" });

  exec(log, "python -m importer samples/march.csv", FAILURE, 1);
  log.item("reasoning", {
    summary: [{ text: "Only the first column is missing, so something may precede its name." }],
  });
  exec(log, "head -c 11 samples/march.csv | xxd", "00000000: efbb bf6f 7264 6572 5f69 64              ...order_id");
  log.message("assistant", "The file starts with a byte order mark, which becomes part of the first column's name.");
  log
    .call("call_patch", "apply_patch", PATCH)
    .output("call_patch", "Success. Updated the following files:\nM importer/orders.py");

  log.call("call_spawn", "spawn_agent", { message: TASK });
  const meta = spawnedBy(log, { agent_path: "/root/other_readers" });
  const child = new RolloutLog(root, { ...common, threadId: "019e7c41-b8f4-7a02-9c57-61e0d2b4f98a", meta });
  log.output("call_spawn", JSON.stringify({ agent_id: child.threadId }));
  exec(
    child.prompt(TASK),
    "rg -n 'open\\(' importer | rg -v encoding",
    "importer/price_lists.py:31:    with open(path) as file:",
  );
  child.answer(FOUND);

  exec(log, "python -m importer samples/march.csv", "Imported 1,284 orders.");
  log.answer(
    paragraphs(
      "March was saved from Excel, which puts three invisible bytes before the header. The first column was therefore not called `order_id`.",
      "The importer now opens orders as `utf-8-sig`, which accepts files with and without them, and all 1,284 orders import. No other reader of customers' files has the problem.",
    ),
  );
}
