/** Which of a session's messages the model gets. */
import { type Message, textOf } from "@/lib/model/message";

export const isSummary = (message: Message) => message.notice === "summary";

/** What the user sees, with summaries in the place of what they stand for. A failed turn's notice is ours, not the model's. */
export function contextOf(history: Message[]): Message[] {
  const spoken = history.filter((message) => message.notice !== "error");
  const live = spoken.filter((message) => !message.compacted);
  if (live.some(isSummary)) return [...live.filter(isSummary), ...live.filter((message) => !isSummary(message))];
  // A fork or a cut can keep compacted messages and leave their summary behind.
  return spoken.slice(Math.max(0, spoken.findLastIndex(isSummary)));
}

/** In characters. */
export function sizeOf(messages: Message[]): number {
  const callsOf = ({ tool_calls = [] }: Message) => tool_calls.map((call) => call.function.arguments).join("");
  return messages.reduce((sum, message) => sum + textOf(message).length + callsOf(message).length, 0);
}
