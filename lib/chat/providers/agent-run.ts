/** A turn through Hermes' API server, which runs the tools and stores the messages itself. */
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { ToolProgress, TurnEvent } from "@/lib/model/chat";
import { type Message, textOf } from "@/lib/model/message";
import { type Connection, request } from "./connection";
import type { Exchange, Outcome, RunControl } from "./exchange";
import { asPlainText } from "./model-messages";

const POLL_MS = 1_000;
const text = z.string().optional().catch(undefined);

/** An event of a run. Its status, when asked for, has the same fields with `status` for `event`. */
const runEvent = z.object({
  event: text,
  status: text,
  delta: text,
  tool: text,
  preview: text,
  goal: text,
  subagent_id: text,
  command: text,
  description: text,
  request_id: text,
  output: text,
  error: z.unknown().optional(),
  usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).optional().catch(undefined),
});
type RunEvent = z.output<typeof runEvent>;
const runStatus = runEvent.extend({ approval: runEvent.optional().catch(undefined) });

const ENDINGS = new Set<unknown>(["completed", "failed", "cancelled", "interrupted"]);

export interface AgentExchange extends Exchange {
  sessionId: string;
  /** Only if the user chose one. */
  model?: string;
  /** The agent's stored history is not the context, so that must be sent. */
  sendsHistory: boolean;
  onStarted(control: RunControl): void;
}

/** The server keeps only a role and a text of each entry, and takes an empty list to mean its stored history. */
function historyOf(context: Message[]) {
  const history = context
    .map((message) => ({ role: message.role === "assistant" ? "assistant" : "user", content: asPlainText(message) }))
    .filter(({ content }) => content.trim() !== "");
  if (history.length > 0) return history;
  return [
    { role: "user", content: "[The earlier conversation was cleared.]" },
    { role: "assistant", content: "Understood." },
  ];
}

/** Turns the run's events into the turn's. They carry no call ids, so a result goes to the oldest call of its tool. */
function translator(): (event: RunEvent) => TurnEvent | undefined {
  const running = new Map<string, ToolProgress[]>();
  let calls = 0;
  return ({ event = "", delta, tool, preview, goal, subagent_id, error, status, ...rest }) => {
    const name = event.startsWith("subagent.") ? "subagent" : (tool ?? "tool");
    const key = subagent_id ?? name;
    if (event === "message.delta" && delta) return { event: "token", data: { text: delta } };
    if (event === "approval.request") {
      const { request_id, command, description } = rest;
      return { event: "approval", data: { approval_id: request_id, command, description } };
    }
    if (event === "tool.started" || event === "subagent.start") {
      const data = {
        event_type: event,
        name,
        preview: goal ?? preview ?? "",
        args: {},
        tid: `t${++calls}`,
        is_error: false,
      };
      running.set(key, [...(running.get(key) ?? []), data]);
      return { event: "tool", data };
    }
    const call = event === "tool.completed" || event === "subagent.complete" ? running.get(key)?.shift() : undefined;
    if (!call) return undefined;
    return {
      event: "tool_complete",
      data: { ...call, event_type: event, is_error: Boolean(error) || status === "failed" },
    };
  };
}

/** The run's last event, with the ending as its `status`. Undefined if the stream broke off before it. */
async function follow(connection: Connection, path: string, { signal, onEvent }: Exchange) {
  const { parseJsonEventStream } = await import("ai");
  const translate = translator();
  try {
    const { body } = await request(connection, `${path}/events`, { signal });
    if (!body) return undefined;
    const reader = parseJsonEventStream({ stream: body, schema: runEvent }).getReader();
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      if (!next.value.success) continue;
      const { value } = next.value;
      const status = value.event?.replace(/^run\./, "");
      if (ENDINGS.has(status)) {
        void reader.cancel().catch(() => undefined);
        return { ...value, status };
      }
      const event = translate(value);
      if (event) onEvent(event);
    }
  } catch (error) {
    if (signal.aborted) throw error;
  }
  return undefined;
}

/** A run's events can be followed only once, but it outlives the connection, and its status can still be asked for. */
async function awaitEnding(connection: Connection, path: string, { signal, onEvent }: Exchange): Promise<RunEvent> {
  let announced: string | undefined;
  for (;;) {
    const { approval, ...run } = runStatus.parse(await (await request(connection, path, {})).json());
    if (ENDINGS.has(run.status)) return run;
    const event = approval && translator()({ ...approval, event: "approval.request" });
    if (event && JSON.stringify(approval) !== announced) onEvent(event);
    announced = JSON.stringify(approval);
    await sleep(POLL_MS, undefined, { signal });
  }
}

export async function runAgent(
  connection: Connection,
  exchange: AgentExchange,
): Promise<Outcome & { output?: string }> {
  const { sessionId, model, context, prompt, sendsHistory } = exchange;
  const body = {
    input: textOf(prompt),
    session_id: sessionId,
    model,
    conversation_history: sendsHistory ? historyOf(context) : undefined,
  };
  // Not under the turn's signal: a run that was admitted can be stopped only by its id.
  const admitted = await request(connection, "/runs", { body });
  const { run_id } = z.object({ run_id: z.string() }).parse(await admitted.json());
  const path = `/runs/${encodeURIComponent(run_id)}`;
  const post = async (action: string, fields = {}) =>
    void (await (await request(connection, `${path}/${action}`, { body: fields })).text());
  if (exchange.signal.aborted) {
    await post("stop");
    return { isCutOff: true };
  }
  exchange.onStarted({
    stop: () => post("stop"),
    answer: ({ approval_id }, choice) => post("approval", { choice, request_id: approval_id }),
  });

  const ending = (await follow(connection, path, exchange)) ?? (await awaitEnding(connection, path, exchange));
  if (ending.status === "failed" || ending.status === "interrupted") {
    throw new Error("The run failed.", { cause: ending.error });
  }
  return { usage: ending.usage, output: ending.output, isCutOff: ending.status === "cancelled" };
}
