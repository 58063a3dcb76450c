/** Writes a transcript's entries as OpenClaw does, for tests and the demo. */
import { randomUUID } from "node:crypto";
import { steadyClock } from "../../testing/log-file";

export interface TranscriptOptions {
  id?: string;
  /** Unix seconds. Each entry takes the next time from it. */
  clock?: () => number;
  /** Fields of the first entry. */
  header?: object;
  /** Fields of every reply. */
  reply?: object;
}

export function usage(cost: number, input: number, output: number, cacheRead = 0) {
  return { usage: { input, output, cacheRead, cacheWrite: 0, cost: { total: cost } } };
}

export function subagentPrompt(task: string) {
  return `[Subagent Context] You are running as a subagent (depth 1/5).\n\n[Subagent Task]\n\n${task}\n\nBegin. Execute the assigned task to completion.`;
}

export class TranscriptWriter {
  readonly id: string;
  readonly lines: string[] = [];
  /** The parent of the next entry. */
  tip: string | null = null;
  private readonly clock: () => number;
  private readonly replyFields?: object;

  constructor(
    private readonly store: (json: string, seq: number) => void,
    { id = randomUUID(), clock = steadyClock, header, reply }: TranscriptOptions,
  ) {
    this.id = id;
    this.clock = clock;
    this.replyFields = reply;
    this.write({ type: "session", version: 3, id, cwd: "/home/user/.openclaw/workspace", ...header });
  }

  write(entry: object) {
    const json = JSON.stringify({ timestamp: new Date(this.clock() * 1000).toISOString(), ...entry });
    this.store(json, this.lines.push(json) - 1);
  }

  /** Returns the entry's id. */
  entry(type: string, fields: object = {}) {
    const id = randomUUID().slice(0, 8);
    this.write({ type, id, parentId: this.tip, ...fields });
    this.tip = id;
    return id;
  }

  user(content: unknown) {
    return this.entry("message", { message: { role: "user", content } });
  }

  reply(text: string, fields: object = {}) {
    const content = text ? [{ type: "text", text }] : [];
    const message = { role: "assistant", content, model: "test-1", stopReason: "stop", ...this.replyFields, ...fields };
    return this.entry("message", { message });
  }

  /** Returns the way to write the call's result. */
  call(name: string, args: object, id = `call_${randomUUID().slice(0, 8)}`) {
    this.reply("", { content: [{ type: "toolCall", id, name, arguments: args }], stopReason: "toolUse" });
    return (text: string, details?: object) => {
      const content = [{ type: "text", text }];
      return this.entry("message", {
        message: { role: "toolResult", toolCallId: id, toolName: name, content, details },
      });
    };
  }

  /** Returns the key for the subagent. */
  spawn(task: string, label?: string) {
    const accepted = { status: "accepted", childSessionKey: `agent:main:subagent:${randomUUID()}` };
    this.call("sessions_spawn", { task, label })(JSON.stringify(accepted, null, 2), accepted);
    return accepted.childSessionKey;
  }
}
