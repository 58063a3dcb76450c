/** Parts what a person or a parent wrote from what the gateway put around it. */
import type { Message } from "@/lib/model/message";
import { contentOf, textIn } from "./content";

const SUBAGENT = { context: "[Subagent Context]", task: /^\[Subagent Task\]:?\s*/m };
const SUBAGENT_CLOSING = "Begin. Execute the assigned task to completion.";
/** Who wrote, and in which chat: "Sender (untrusted metadata):" and a block of JSON. */
const ENVELOPE = /^(?:[^\n(]{1,60} \(untrusted[^)\n]{0,40}\):\n```json\n[\s\S]*?\n```\s*)+/;
/** "[Mon 2026-02-23 10:54 GMT-7] " */
const CLOCK = /^\[[A-Z][a-z]{2} \d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]{0,20}\] /;
const GATEWAY_PROMPT = /^(A new session was started via \/new or \/reset|Read HEARTBEAT\.md if it exists)/;

export function isSubagentPrompt(content: unknown): boolean {
  return textIn(content).replace(CLOCK, "").startsWith(SUBAGENT.context);
}

function parted(text: string): { context: string; prompt: string } {
  const task = isSubagentPrompt(text) ? SUBAGENT.task.exec(text) : null;
  if (task) {
    const prompt = text.slice(task.index + task[0].length).replace(SUBAGENT_CLOSING, "");
    return { context: text.slice(0, task.index).trim(), prompt: prompt.trim() };
  }
  const context = ENVELOPE.exec(text)?.[0] ?? "";
  return { context: context.trim(), prompt: text.slice(context.length).replace(CLOCK, "") };
}

export function fromUser(content: unknown): Message[] {
  const { context, prompt } = parted(textIn(content));
  const notice = GATEWAY_PROMPT.test(prompt) ? "injected" : undefined;
  const message: Message = { role: "user", content: contentOf(content, prompt), notice };
  return context ? [{ role: "system", content: context, notice: "injected" }, message] : [message];
}
