/** An OpenHands conversation: a plan, a subagent's search, an edit and the tests. */
import { join } from "node:path";
import { ConversationWriter, usage } from "@/lib/sources/openhands/testing/conversation";
import { code, hours, paragraphs } from "./script";

const WORKSPACE = "/home/user/code/invoicing";
const STEPS = ["Reproduce the wrong total", "Find every place that rounds money", "Round once, and run the tests"];
const SEARCH = "List every place in invoicing/ that rounds an amount, and say whether it rounds a line or a total.";

const FAILING = `FAILED tests/test_totals.py::test_vat_on_many_small_lines
  AssertionError: assert Decimal('2.10') == Decimal('2.00')
1 failed, 41 passed in 1.82s`;

const FOUND = paragraphs(
  "Two places round:",
  "- `totals.py:18` rounds the VAT of **each line** before adding them up.\n- `pdf.py:77` rounds for display only, and changes no stored amount.",
);

function settings(usage_to_metrics: object) {
  return {
    agent: { kind: "Agent", llm: { model: "anthropic/claude-sonnet-4-5", api_key: "**********", usage_id: "agent" } },
    workspace: { kind: "LocalWorkspace", working_dir: WORKSPACE },
    stats: { usage_to_metrics },
  };
}

function plan(chat: ConversationWriter, done: number): void {
  const statusOf = (index: number) => (index === done ? "in_progress" : "todo");
  const task_list = STEPS.map((title, index) => ({ title, status: index < done ? "done" : statusOf(index) }));
  chat.call("task_tracker", { command: "plan", task_list })("Task list has been updated with 3 item(s).");
}

export function writeOpenHandsHome(home: string, now: number): void {
  let time = now - hours(3) * 60;
  const clock = () => {
    time += 6.5;
    return time;
  };
  const searchUsage = usage(0.04, 9_800, 310);
  const chat = new ConversationWriter(join(home, ".openhands", "conversations"), {
    clock,
    state: {
      ...settings({ agent: usage(0.21, 61_400, 1_150), "task:task_00000001": searchUsage }),
      tags: { title: "VAT is a few cents off on long invoices" },
    },
  });

  chat.user(
    "An invoice with 30 lines of €0.35 shows €2.10 of VAT at 19%. It should be €2.00. Find out why and fix it.",
  );
  plan(chat, 0);
  chat.call("terminal", { command: "pytest -q tests/test_totals.py" })(FAILING, { exit_code: 1 });

  const report = chat.call("task", { prompt: SEARCH, description: "Find the rounding", subagent_type: "explore" });
  const searcher = chat.subagent(settings({ agent: searchUsage }));
  searcher.user(SEARCH);
  searcher.call("terminal", { command: "grep -rnE 'quantize|round\\(' invoicing/" })(
    "invoicing/totals.py:18:    return sum((line.net * rate).quantize(CENT) for line in lines)\ninvoicing/pdf.py:77:    return f'{round(amount, 2):,}'",
  );
  searcher.finish(FOUND);
  report(FOUND, { task_id: "task_00000001", status: "completed" });

  chat.call("file_editor", {
    command: "str_replace",
    path: `${WORKSPACE}/invoicing/totals.py`,
    old_str: "    return sum((line.net * rate).quantize(CENT) for line in lines)",
    new_str: "    net = sum(line.net for line in lines)\n    return (net * rate).quantize(CENT, ROUND_HALF_UP)",
  })("The file has been edited.");
  chat.call("terminal", { command: "pytest -q" })("42 passed in 1.79s", { exit_code: 0 });
  plan(chat, STEPS.length);
  chat.finish(
    paragraphs(
      "VAT was rounded on every line, so each €0.0665 became €0.07 and the error grew with the invoice. It is now rounded once, on the total:",
      code("python", "net = sum(line.net for line in lines)\nreturn (net * rate).quantize(CENT, ROUND_HALF_UP)"),
      "All 42 tests pass. Invoices that were already sent keep their stored totals.",
    ),
  );
}
