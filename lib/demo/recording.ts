/** Plays a story, and notes the sessions and messages that Hermes would have recorded for it. */
import { createHash } from "node:crypto";
import type { Step, Story, Subagent } from "./script";

export interface RecordedMessage {
  role: "user" | "assistant" | "tool";
  content: string;
  timestamp: number;
  reasoning?: string;
  tool_calls?: object[];
  tool_call_id?: string;
  tool_name?: string;
  finish_reason?: string;
}

export interface RecordedSession {
  id: string;
  source: string;
  messages: RecordedMessage[];
  parent?: RecordedSession;
  isSubagent?: true;
  isCompressed?: true;
}

const SECONDS_TO_TYPE = 70;
const SECONDS_TO_START = 3;
const CHARS_A_SECOND = 90;

const hexOf = (text: string, length: number) => createHash("sha256").update(text).digest("hex").slice(0, length);

/** In the shapes that Hermes and its web UI use. Apart from the time in them, they are the same on every run. */
function mintId(source: string, seed: string, time: number): string {
  const stamp = new Date(time * 1000).toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "_");
  if (source === "webui") return hexOf(seed, 12);
  return source === "cron" ? `cron_${hexOf(seed, 8)}_${stamp}` : `${stamp}_${hexOf(seed, 6)}`;
}

/** One agent at work. Subagents get a recorder of their own, so that their clocks run side by side. */
class Recorder {
  session: RecordedSession;

  constructor(
    private readonly all: RecordedSession[],
    private readonly seed: string,
    public time: number,
    fields: Omit<RecordedSession, "id" | "messages">,
  ) {
    this.session = this.begin(fields);
  }

  play(steps: Step[]): void {
    for (const step of steps) {
      if (step.kind === "user") this.prompt(step.text);
      else if (step.kind === "reply") this.answer({ content: step.text, reasoning: step.reasoning });
      else if (step.kind === "tool") this.call(step.name, step.args, () => step);
      else if (step.kind === "delegate") this.delegate(step.subagents);
      else this.compress(step.summary);
    }
  }

  private begin(fields: Omit<RecordedSession, "id" | "messages">): RecordedSession {
    const id = mintId(fields.source, `${this.seed}/${fields.parent ? this.all.length : ""}`, this.time);
    const session = { ...fields, id, messages: [] };
    this.all.push(session);
    return session;
  }

  private add(seconds: number, message: Omit<RecordedMessage, "timestamp">): void {
    this.time += seconds;
    this.session.messages.push({ ...message, timestamp: this.time });
  }

  private prompt(content: string): void {
    this.add(this.session.messages.length > 0 ? SECONDS_TO_TYPE : 0.1, { role: "user", content });
  }

  private answer(message: Omit<RecordedMessage, "timestamp" | "role">): void {
    this.add(SECONDS_TO_START + JSON.stringify(message).length / CHARS_A_SECOND, { role: "assistant", ...message });
  }

  private call(name: string, args: object, run: () => { result: object; seconds: number }): void {
    const id = `call_${hexOf(`${this.session.id}/${this.session.messages.length}`, 12)}`;
    const call = { id, type: "function", function: { name, arguments: JSON.stringify(args) } };
    this.answer({ content: "", tool_calls: [call] });
    const { result, seconds } = run();
    this.add(seconds, { role: "tool", content: JSON.stringify(result), tool_call_id: id, tool_name: name });
  }

  private delegate(subagents: Subagent[]): void {
    this.call("delegate_task", { tasks: subagents.map(({ goal }) => ({ goal })) }, () => {
      const results = subagents.map((subagent, task_index) => ({ task_index, ...this.spawn(subagent, task_index) }));
      const seconds = Math.max(...results.map((result) => result.duration_seconds)) + 0.2;
      return { result: { results, total_duration_seconds: seconds }, seconds };
    });
  }

  private spawn({ goal, steps, error }: Subagent, order: number) {
    const child = new Recorder(this.all, goal, this.time + order * 0.1, {
      source: "subagent",
      parent: this.session,
      isSubagent: true,
    });
    child.prompt(goal);
    child.play(steps);
    if (error) child.answer({ content: error, finish_reason: "error" });
    return {
      ...(error ? { status: "failed", error } : { status: "completed" }),
      summary: child.session.messages.at(-1)?.content,
      duration_seconds: Math.round((child.time - this.time) * 10) / 10,
    };
  }

  private compress(summary: string): void {
    this.session.isCompressed = true;
    this.session = this.begin({ source: this.session.source, parent: this.session });
    this.prompt(`[CONTEXT COMPACTION] ${summary}`);
  }
}

function recordFrom(story: Story, start: number) {
  const sessions: RecordedSession[] = [];
  const recorder = new Recorder(sessions, story.title, start, { source: story.source });
  recorder.play(story.steps);
  return { sessions, tip: recorder.session, end: recorder.time };
}

/** Every session of the story, each after its parent. `tip` is the one that it is listed under. */
export function record(story: Story, now: number) {
  const duration = recordFrom(story, 0).end;
  return recordFrom(story, now - story.minutesAgo * 60 - duration);
}
