import { rmSync } from "node:fs";
import { join } from "node:path";
import type { OpenBuilder, StoreBuilder, Turn } from "../../testing/store-builder";
import { EPOCH, TestHome, toolCall } from "./home";

type Row = Record<string, unknown>;

/** Where the top-level sessions are kept. Subagents are always rows of `state.db`. */
interface Keeping extends Pick<StoreBuilder, "remove" | "files"> {
  start(id: string, messages: Row[]): void;
  append(id: string, messages: Row[]): void;
}

function builderOn(keepingIn: (hermes: TestHome) => Keeping): OpenBuilder {
  return (home) => {
    const hermes = new TestHome(join(home, ".hermes"));
    const keeping = keepingIn(hermes);
    let time = EPOCH;
    const said = (role: string, content: string, fields = {}) => ({ role, content, timestamp: ++time, ...fields });

    function exchange(name: string, input: Row, output: string) {
      const id = `call_${time}`;
      return [
        said("assistant", "", { tool_calls: [toolCall(id, name, input)] }),
        said("tool", output, { tool_call_id: id }),
      ];
    }

    const messagesOf = ({ prompt, shell, answer }: Turn) => [
      said("user", prompt),
      ...(shell ? exchange("terminal", { command: shell.command }, shell.output) : []),
      said("assistant", answer),
    ];

    return {
      ...keeping,
      root: hermes.root,
      start(turn) {
        const id = `session_${time}`;
        keeping.start(id, messagesOf(turn));
        return id;
      },
      append: (id, turn) => keeping.append(id, messagesOf(turn)),
      delegate(id, turn) {
        const results = [{ task_index: 0, status: "completed", summary: turn.answer }];
        keeping.append(id, exchange("delegate_task", { goal: turn.prompt }, JSON.stringify({ results })));
        const childId = `subagent_${time}`;
        hermes.agentSession(childId, "subagent", messagesOf(turn), { parent_session_id: id });
        return childId;
      },
      close: () => hermes.close(),
    };
  };
}

export const terminalBuilder = builderOn((hermes) => ({
  start: (id, messages) => hermes.agentSession(id, "cli", messages),
  append: (id, messages) => hermes.append(id, messages),
  remove: (id) => hermes.prune(id),
  files: () => [],
}));

export const webBuilder = builderOn((hermes) => ({
  start(id, messages) {
    hermes.agentSession(id, "webui").webSession(id, messages, { title: "Untitled" });
  },
  append: (id, messages) => hermes.webSession(id, [...hermes.sidecar(id).messages, ...messages], { title: "Untitled" }),
  remove(id) {
    rmSync(hermes.path(`${id}.json`));
    hermes.prune(id).write(
      "_index.json",
      hermes.index().filter((row) => row.session_id !== id),
    );
  },
  files: (id) => [hermes.path(`${id}.json`)],
}));
