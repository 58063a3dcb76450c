/** What erasing several things together would remove. */
import type { EraseSummary } from "@/lib/model/trash";
import { oneByOne, type Refusal, type Watcher } from "./batch";
import type { Erasable } from "./queries";

export interface ErasePlan {
  /** What to ask the server to erase. */
  targets: Erasable[];
  refused: Refusal<Erasable>[];
  sessions: number;
  /** More than there are sessions where some are compression chains. */
  segments: number;
  pieces: number;
  subagents: number;
  messages: number;
  files: string[];
  /** The agents that keep their own copy. */
  keptBy: string[];
  /** Something is removed from an agent's own store. */
  reachesAgent: boolean;
}

export async function planErase(
  chosen: Erasable[],
  ask: (target: Erasable) => Promise<EraseSummary>,
  watcher?: Watcher,
): Promise<ErasePlan> {
  const ofKind = (kind: Erasable["kind"]) => chosen.filter((target) => target.kind === kind);
  const sessions = await oneByOne(ofKind("session"), ask, watcher);

  // A session takes its pieces with it, after which the server would no longer know them.
  const doomed = new Set(sessions.done.map(({ item }) => item.session_id));
  const loosePieces = ofKind("piece").filter(({ session_id }) => !doomed.has(session_id));
  const pieces = await oneByOne(loosePieces, ask, watcher);

  const accepted = [...sessions.done, ...pieces.done];
  const summaries = accepted.map(({ value }) => value);
  const sum = (figure: (summary: EraseSummary) => number) => summaries.reduce((all, each) => all + figure(each), 0);
  return {
    targets: accepted.map(({ item }) => item),
    refused: [...sessions.refused, ...pieces.refused],
    sessions: sessions.done.length,
    segments: sum(({ segment_count }) => segment_count),
    pieces: ofKind("piece").length - pieces.refused.length,
    subagents: sum(({ subagent_count }) => subagent_count),
    messages: sum(({ message_count }) => message_count),
    files: [...new Set(summaries.flatMap(({ files }) => files))],
    keptBy: [...new Set(summaries.flatMap(({ kept_by }) => kept_by ?? []))],
    reachesAgent: summaries.some(({ kept_by }) => kept_by === null),
  };
}
