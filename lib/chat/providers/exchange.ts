/** One question to a provider, and what comes back. */
import type { Approval, TurnEvent, Usage } from "@/lib/model/chat";
import type { Message } from "@/lib/model/message";

export interface Exchange {
  /** What the model is to know: a summary first, if there is one. */
  context: Message[];
  prompt: Message;
  signal: AbortSignal;
  onEvent(event: TurnEvent): void;
}

export interface Outcome {
  usage?: Usage;
  /** The reply ended before the model had finished. */
  isCutOff: boolean;
}

/** The hold on a run that goes on at the provider whether or not anybody listens. */
export interface RunControl {
  stop(): Promise<void>;
  answer(approval: Approval, choice: string): Promise<void>;
}
