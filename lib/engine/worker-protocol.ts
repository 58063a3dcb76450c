import type { Result } from "@/lib/model/errors";
import type { CommandName } from "./commands";
import type { EngineEvent } from "./engine";

export type ToWorker = { type: "call"; id: number; name: CommandName; input: unknown } | { type: "close" };

/** Start-up is answered like a call, under this id. */
export const START_CALL = 0;

export type FromWorker = { type: "reply"; id: number; result: Result<unknown> } | { type: "event"; event: EngineEvent };
