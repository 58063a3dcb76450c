import { rmSync } from "node:fs";
import { join } from "node:path";
import type { OpenBuilder, Turn } from "../../testing/store-builder";
import { Written } from "../../testing/written";
import { ConversationWriter } from "./conversation";

export const openHandsBuilder: OpenBuilder = (home) => {
  const root = join(home, ".openhands", "conversations");
  const written = new Written<{ id: string; writer: ConversationWriter }>();
  const writerOf = (id: string) => written.get(id).writer;

  function write(writer: ConversationWriter, { prompt, shell, answer }: Turn) {
    writer.user(prompt);
    if (shell) writer.call("terminal", { command: shell.command })(shell.output, { exit_code: 0 });
    writer.finish(answer);
    return written.add({ id: `openhands:${writer.id}`, writer });
  }

  return {
    root,
    start: (turn) => write(new ConversationWriter(root), turn),
    append: (id, turn) => void write(writerOf(id), turn),
    delegate(id, turn) {
      const answer = writerOf(id).call("task", { prompt: turn.prompt, subagent_type: "general-purpose" });
      const childId = write(writerOf(id).subagent(), turn);
      answer(turn.answer, { status: "completed" });
      return childId;
    },
    remove: (id) => rmSync(writerOf(id).path, { recursive: true }),
    files: (id) => [join(writerOf(id).path, "base_state.json"), ...writerOf(id).eventFiles],
  };
};
