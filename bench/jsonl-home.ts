/** A Claude Code home, for the speed of indexing JSONL. Its lines carry the same bookkeeping as real ones. */
import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Prose, type Turn } from "./prose";

const START_MS = 1_780_000_000_000;
const ON_EVERY_LINE = { isSidechain: false, userType: "external", version: "2.1.150", gitBranch: "main" };

function entriesOf({ prompt, command, output, answer }: Turn) {
  const callId = `toolu_${randomUUID()}`;
  const reply = (block: object) => ({
    type: "assistant",
    requestId: `req_${randomUUID()}`,
    message: {
      id: `msg_${randomUUID()}`,
      role: "assistant",
      model: "bench",
      content: [block],
      usage: { input_tokens: 900, cache_read_input_tokens: 12_000, output_tokens: 80 },
    },
  });
  return [
    { type: "user", message: { role: "user", content: prompt } },
    reply({ type: "tool_use", id: callId, name: "Bash", input: { command } }),
    {
      type: "user",
      message: { role: "user", content: [{ type: "tool_result", tool_use_id: callId, content: output }] },
      toolUseResult: { stdout: output, stderr: "" },
    },
    reply({ type: "text", text: answer }),
  ];
}

/** Returns the number of bytes written. */
export function writeJsonlHome(root: string, count: number): number {
  const prose = new Prose();
  let bytes = 0;
  for (let number = 0; number < count; number++) {
    const [sessionId, cwd] = [randomUUID(), `/projects/p${number % 20}`];
    let parentUuid: string | null = null;
    let text = "";
    for (const [position, entry] of prose.turns().flatMap(entriesOf).entries()) {
      const uuid = randomUUID();
      const timestamp = new Date(START_MS + number * 300_000 + position * 500).toISOString();
      text += `${JSON.stringify({ parentUuid, ...ON_EVERY_LINE, cwd, sessionId, ...entry, uuid, timestamp })}\n`;
      parentUuid = uuid;
    }
    const folder = join(root, "projects", cwd.replaceAll("/", "-"));
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${sessionId}.jsonl`), text);
    bytes += Buffer.byteLength(text);
  }
  return bytes;
}
