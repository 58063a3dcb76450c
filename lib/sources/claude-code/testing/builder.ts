import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { Clock } from "../../testing/log-file";
import type { OpenBuilder, Turn } from "../../testing/store-builder";
import { Written } from "../../testing/written";
import { SessionLog, text, toolUse } from "./session-log";

export const claudeCodeBuilder: OpenBuilder = (home) => {
  const [root, clock, logs] = [join(home, ".claude"), new Clock(), new Written<SessionLog>()];

  function write(log: SessionLog, { prompt, shell, answer }: Turn) {
    const callId = `toolu_${randomUUID()}`;
    log.user(prompt);
    if (shell) log.reply([toolUse(callId, "Bash", { command: shell.command })]).result(callId, shell.output);
    return logs.add(log.answer(answer));
  }

  return {
    root,
    start: (turn) => write(SessionLog.start(root, { clock }), turn),
    append: (id, turn) => void write(logs.get(id), turn),
    delegate(id, turn) {
      const [parent, agentId] = [logs.get(id), randomUUID().slice(0, 8)];
      parent.reply([toolUse(`toolu_${agentId}`, "Agent", { prompt: turn.prompt })]);
      const childId = write(parent.subagent(agentId), turn);
      parent.result(`toolu_${agentId}`, [text(turn.answer)], { status: "completed", agentId });
      return childId;
    },
    remove(id) {
      for (const path of [logs.get(id).path, logs.get(id).folder]) rmSync(path, { recursive: true, force: true });
    },
    files: (id) => [logs.get(id).path],
  };
};
