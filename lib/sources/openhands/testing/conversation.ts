/** Writes conversations as OpenHands does, for tests and the demo. */
import { randomUUID } from "node:crypto";
import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { steadyClock } from "../../testing/log-file";

interface Options {
  id?: string;
  /** Unix seconds. Each event takes the next time from it. */
  clock?: () => number;
  /** Fields of `base_state.json`. */
  state?: object;
  /** Fields of `meta.json`, which only the agent server writes. */
  meta?: object;
}

export const blocks = (text: string) => [{ cache_prompt: false, type: "text", text }];

/** Python's `datetime.now().isoformat()`. */
function localTime(seconds: number) {
  const offsetMs = new Date(seconds * 1000).getTimezoneOffset() * 60_000;
  return new Date(seconds * 1000 - offsetMs).toISOString().replace("Z", "000");
}

export function usage(cost: number, prompt_tokens: number, completion_tokens: number) {
  return { accumulated_cost: cost, accumulated_token_usage: { prompt_tokens, completion_tokens } };
}

export class ConversationWriter {
  readonly id: string;
  readonly path: string;
  readonly eventFiles: string[] = [];
  /** The parent of the next event. */
  tip?: string;
  private readonly clock: () => number;
  private state: object;

  constructor(root: string, { id = randomUUID(), clock = steadyClock, state, meta }: Options = {}) {
    this.id = id.replaceAll("-", "");
    this.path = join(root, this.id);
    this.clock = clock;
    this.state = {
      id,
      agent: { kind: "Agent", llm: { model: "openai/test-1", api_key: "**********", usage_id: "agent" } },
      workspace: { kind: "LocalWorkspace", working_dir: "/home/user/project" },
      execution_status: "finished",
      ...state,
    };
    mkdirSync(join(this.path, "events"), { recursive: true });
    if (meta) this.write("meta.json", { id: this.id, title: null, ...meta });
    this.event("SystemPromptEvent", "agent", { system_prompt: blocks("You are an agent.")[0], tools: [] });
  }

  write(name: string, content: object) {
    writeFileSync(join(this.path, name), JSON.stringify(content));
  }

  setState(fields: object = {}) {
    this.state = { ...this.state, ...fields };
    this.write("base_state.json", { leaf_event_id: this.tip, ...this.state });
  }

  /** Returns the event's id. */
  event(kind: string, source: string, fields: object) {
    const [id, time] = [randomUUID(), this.clock()];
    const path = join(this.path, "events", `event-${String(this.eventFiles.length).padStart(5, "0")}-${id}.json`);
    writeFileSync(
      path,
      JSON.stringify({ id, timestamp: localTime(time), source, parent_id: this.tip, ...fields, kind }),
    );
    utimesSync(path, time, time);
    this.eventFiles.push(path);
    if (kind !== "ConversationStateUpdateEvent" && kind !== "ConversationErrorEvent") this.tip = id;
    this.setState();
    return id;
  }

  user(text: string, fields: object = {}) {
    return this.event("MessageEvent", "user", { llm_message: { role: "user", content: blocks(text) }, ...fields });
  }

  reply(text: string) {
    return this.event("MessageEvent", "agent", { llm_message: { role: "assistant", content: blocks(text) } });
  }

  /** Returns the way to write the call's result. */
  call(tool_name: string, args: object, fields: object = {}) {
    const tool_call_id = `call_${randomUUID().slice(0, 8)}`;
    const kind = tool_name.replace(/(?:^|_)(\w)/g, (_, letter) => letter.toUpperCase());
    const action_id = this.event("ActionEvent", "agent", {
      thought: [],
      action: { ...args, kind: `${kind}Action` },
      tool_name,
      tool_call_id,
      tool_call: { id: tool_call_id, name: tool_name, arguments: JSON.stringify(args) },
      llm_response_id: randomUUID(),
      ...fields,
    });
    return (output: string, extra: object = {}) => {
      const observation = { content: blocks(output), is_error: false, ...extra, kind: `${kind}Observation` };
      return this.event("ObservationEvent", "environment", { action_id, tool_call_id, tool_name, observation });
    };
  }

  finish(message: string) {
    return this.call("finish", { message })(message);
  }

  subagent(state?: object) {
    return new ConversationWriter(join(this.path, "subagents"), { clock: this.clock, state });
  }
}
