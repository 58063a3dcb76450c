/** The words that the demo's stories are written in. `hermes-home.ts` turns them into an agent's files. */

export type Step =
  | { kind: "user"; text: string }
  | { kind: "reply"; text: string; reasoning?: string }
  | { kind: "tool"; name: string; args: object; result: object; seconds: number }
  | { kind: "delegate"; subagents: Subagent[] }
  | { kind: "compression"; summary: string };

export interface Subagent {
  goal: string;
  steps: Step[];
  /** Why it failed, if it did. */
  error?: string;
}

export interface Story {
  title: string;
  /** As Hermes names its surfaces. A `webui` story also gets a sidecar. */
  source: "webui" | "cli" | "tui" | "telegram" | "cron";
  /** When it ended. */
  minutesAgo: number;
  steps: Step[];
  project?: string;
  model?: string;
  profile?: string;
  pinned?: true;
  archived?: true;
  /** It is put in Trash once the server is up. */
  deleted?: true;
}

export const hours = (count: number) => count * 60;
export const days = (count: number) => count * hours(24);

export const user = (text: string): Step => ({ kind: "user", text });
export const reply = (text: string, reasoning?: string): Step => ({ kind: "reply", text, reasoning });
export const delegate = (...subagents: Subagent[]): Step => ({ kind: "delegate", subagents });
/** The agent ran out of context here, and went on under a new id. */
export const compression = (summary: string): Step => ({ kind: "compression", summary });

function tool(name: string, args: object, result: object, seconds = 0.2): Step {
  return { kind: "tool", name, args, result, seconds };
}

export function terminal(command: string, output: string, { seconds = 0.6, exitCode = 0 } = {}): Step {
  return tool("terminal", { command }, { output, exit_code: exitCode, error: null }, seconds);
}

export function readFile(path: string, content: string): Step {
  return tool("read_file", { path }, { content });
}

export function writeFile(path: string, content: string): Step {
  return tool("write_file", { path, content }, { bytes_written: content.length });
}

export function patch(path: string, before: string, after: string): Step {
  return tool("patch", { path, old_string: before, new_string: after }, { success: true, files_modified: [path] });
}

/** A fenced block, which would need every backtick escaped inside a template literal. */
export function code(language: string, source: string): string {
  return `\`\`\`${language}\n${source}\n\`\`\``;
}

export const paragraphs = (...blocks: string[]) => blocks.join("\n\n");

export function table(header: string[], ...rows: string[][]): string {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
