import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { Clock } from "../../testing/log-file";
import type { OpenBuilder, Turn } from "../../testing/store-builder";
import { Written } from "../../testing/written";
import { RolloutLog, spawnedBy } from "./rollout-log";

export const codexBuilder: OpenBuilder = (home) => {
  const [root, clock, logs] = [join(home, ".codex"), new Clock(), new Written<RolloutLog>()];

  function write(log: RolloutLog, { prompt, shell, answer }: Turn) {
    const callId = `call_${randomUUID()}`;
    log.prompt(prompt);
    if (shell) log.call(callId, "exec_command", { cmd: shell.command }).output(callId, shell.output);
    return logs.add(log.answer(answer));
  }

  return {
    root,
    start: (turn) => write(new RolloutLog(root, { clock }), turn),
    append: (id, turn) => void write(logs.get(id), turn),
    delegate(id, turn) {
      const [parent, callId] = [logs.get(id), `call_${randomUUID()}`];
      parent.call(callId, "spawn_agent", { message: turn.prompt });
      const child = new RolloutLog(root, { clock, meta: spawnedBy(parent) });
      parent.output(callId, JSON.stringify({ agent_id: child.threadId }));
      return write(child, turn);
    },
    remove: (id) => rmSync(logs.get(id).path),
    files: (id) => [logs.get(id).path],
  };
};
