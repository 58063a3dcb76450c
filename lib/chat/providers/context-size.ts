/** How many tokens a model can take: as set, as its server tells, or as an overflow error has named. */
import { z } from "zod";
import { type Connection, listModels, request } from "./connection";
import { withDeadline } from "./deadline";

const ANSWER_WITHIN_MS = 5_000;
/** Where vLLM, OpenRouter, Groq and Anthropic put it in their lists of models. */
const SIZE_FIELDS = ["max_model_len", "context_length", "context_window", "max_input_tokens"];

const size = z.number().positive();
const llamaProps = z.object({ default_generation_settings: z.object({ n_ctx: size }) });

async function askServer(connection: Connection, model: string, signal: AbortSignal): Promise<number | undefined> {
  const models = await listModels(connection, signal);
  // llama-server answers to any name, and lists the size that its model was trained for, not the one it runs with.
  if (models.length === 1 && models[0]?.owned_by === "llamacpp") {
    const atRoot = { ...connection, baseUrl: connection.baseUrl.replace(/\/v1$/, "") };
    const props = await (await request(atRoot, "/props", { signal })).json();
    return llamaProps.parse(props).default_generation_settings.n_ctx;
  }
  const listed = models.find(({ id }) => id === model);
  return SIZE_FIELDS.map((field) => size.safeParse(listed?.[field]).data).find(Boolean);
}

const keyOf = ({ baseUrl }: Connection, model: string) => `${baseUrl} ${model}`;

export class ContextSizes {
  private readonly named = new Map<string, number>();

  /** The server is asked each time, because a local one may have been started again with another size. */
  async of(connection: Connection, model: string, signal: AbortSignal): Promise<number | undefined> {
    const inTime = withDeadline(signal, ANSWER_WITHIN_MS);
    return (
      connection.provider.context_tokens ??
      (await askServer(connection, model, inTime).catch(() => undefined)) ??
      this.named.get(keyOf(connection, model))
    );
  }

  learn(connection: Connection, model: string, tokens: number): void {
    this.named.set(keyOf(connection, model), tokens);
  }
}
