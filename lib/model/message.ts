/** One transcript format for every agent. Field names are those of the HTTP API. */

export const ROLES = ["user", "assistant", "tool", "system"] as const;
export type Role = (typeof ROLES)[number];

export type ContentPart = { type: "text"; text: string } | { type: "image_url"; image_url: { url: string } };

/** How a piece of work stands. */
export type RunState = "running" | "done" | "failed" | "interrupted";

/** One piece of work that a call hands to a subagent. */
export interface Task {
  goal: string;
  /** A short name, where the agent gave one. */
  label?: string;
}

/** What the store says became of a task. */
export interface TaskOutcome {
  /** The delegating call, when the outcome is not in that call's own result. */
  call_id?: string;
  /** Index into the call's `tasks`. */
  task: number;
  state?: RunState;
  summary?: string;
  /** Set only where the store itself names the child. */
  child_id?: string;
}

export interface ToolCall {
  id: string;
  type: "function";
  /** `arguments` is JSON text, or free text for tools that take no JSON. */
  function: { name: string; arguments: string };
  /** Present when this call delegates. */
  tasks?: Task[];
}

/** A break in the transcript, drawn before its message unless `after` is set. */
export interface Divider {
  /** `gap` stands for entries that are missing, damaged or of an unknown kind. */
  kind: "compaction" | "reset" | "gap";
  text?: string;
  after?: true;
  /** On a `reset`: this many messages just above it were taken back, by a rewind or a rollback. */
  undone?: number;
}

/**
 * Why a message is not the person's or the model's own words. It is drawn folded, and never gives a title.
 * `injected`: context that the agent added. `summary`: stands for compacted messages.
 * `shell`: a shell escape or the output of a local command. `event`: an interruption or a finished job.
 * `error`: a turn that failed.
 */
export type NoticeKind = "injected" | "summary" | "shell" | "event" | "error";

export interface Attachment {
  name: string;
  mime?: string;
  size?: number;
}

export interface Message {
  role: Role;
  /** An array only where there are images. */
  content: string | ContentPart[];
  /** Unix seconds. */
  timestamp?: number;
  reasoning?: string;
  model?: string;
  tool_calls?: ToolCall[];
  /** On a `tool` message: the nearest earlier call with this id is the one it answers. */
  tool_call_id?: string;
  tool_name?: string;
  /** On a `tool` message: the tool failed. */
  is_error?: true;
  outcomes?: TaskOutcome[];
  attachments?: Attachment[];
  notice?: NoticeKind;
  divider?: Divider;
  /** Summarised away: still readable, but no longer sent to the model. */
  compacted?: true;
  /** Copied from the session that this one was forked or spawned from. */
  inherited?: true;
  /** A reply that was cut off. */
  _partial?: true;
  /** In a page of messages: long tool output was shortened from `_content_original_chars`. */
  _content_truncated?: true;
  _content_original_chars?: number;
}

export function textOf({ content }: Pick<Message, "content">): string {
  if (typeof content === "string") return content;
  return content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}

/** Whether a person (or, in a subagent, its parent) wrote this message to the model. */
export function isPrompt(message: Message): boolean {
  return message.role === "user" && !message.notice;
}
