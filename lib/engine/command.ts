import type { z } from "zod";
import { parseRequest } from "@/lib/model/requests";
import type { Engine } from "./engine";

/** Something that the engine does on request. Input and output cross a thread, so both are plain data. */
export interface Command<Schema extends z.ZodType, Output> {
  schema: Schema;
  run(engine: Engine, input: unknown): Output | Promise<Output>;
}

/** The input is checked here, so no route, action or CLI command can leave that out. */
export function command<Schema extends z.ZodType, Output>(
  schema: Schema,
  handle: (engine: Engine, input: z.output<Schema>) => Output | Promise<Output>,
): Command<Schema, Output> {
  return { schema, run: (engine, input) => handle(engine, parseRequest(schema, input)) };
}
