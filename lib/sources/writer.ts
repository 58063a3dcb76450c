/** The optional, writing half of a source. Only services that hold a permit from `lib/policy` call it. */

export interface SessionWriter {
  /** Sets pin, archive or title on a claimed session. */
  mark(id: string, marks: { pinned?: boolean; archived?: boolean; title?: string }): void;
}

/** What erasing a session would remove from the agent's store. */
export interface ErasePlan {
  /** The session's segments and all subagents below it. */
  segmentIds: string[];
  subagentIds: string[];
  messageCount: number;
  files: string[];
}

export interface SessionEraser {
  /** Changes nothing. Throws an `AppError` for everything that would make `erase` refuse. */
  plan(id: string): ErasePlan;
  /** Loads no transcript. Safe to repeat with the same plan after a crash. */
  erase(plan: ErasePlan): void;
}
