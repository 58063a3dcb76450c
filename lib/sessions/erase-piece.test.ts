import { describe, expect, test } from "vitest";
import { toolCall, turns } from "@/lib/sources/hermes/testing/home";
import { checkIndexes } from "@/lib/sources/hermes/testing/integrity";
import { scratchHome } from "@/lib/sources/hermes/testing/scratch-home";
import { filesContaining } from "./testing/files";

describe("erasing a piece", () => {
  test("removes its rows and every copy, keeps the agent's counters true, and leaves other pieces whole", async () => {
    const { hermes, start } = scratchHome();
    const messages = turns(["u1", "a1", "xyloquartz", "calling", "u3", "a3"]);
    messages[3].tool_calls = [toolCall("c", "terminal", { command: "xyloquartz" })];
    hermes.agentSession("a", "webui", messages, { tool_call_count: 1 }).webSession("a", messages);
    hermes.write("a.json.bak", hermes.sidecar("a")).write("_run_journal/a/run.jsonl", "xyloquartz");
    const app = await start();
    const first = await app.services.run("truncate", { session_id: "a", keep_count: 4 });
    const second = await app.services.run("truncate", { session_id: "a", keep_count: 2 });

    expect(await app.services.run("erase", { trash_id: second.trash_id })).toMatchObject({ message_count: 2 });
    expect(hermes.dump()[1].map((row) => row.content)).toEqual(["u1", "a1", "u3", "a3"]);
    expect(hermes.dump()[0]).toMatchObject([{ message_count: 4, tool_call_count: 0 }]);
    checkIndexes(hermes);
    expect(filesContaining(app.dataDir, "yloquartz")).toEqual([]);
    expect(filesContaining(hermes.sessionsFolder, "yloquartz")).toEqual([]);
    expect(await app.texts("a")).toEqual(["u1", "a1"]);

    const restored = await app.services.run("restore", { trash_id: first.trash_id });
    expect(await app.texts(restored.session_id)).toEqual(["u1", "a1", "u3", "a3"]);
  });

  test("takes its first prompt out of the names of the session's other pieces", async () => {
    const { hermes, start } = scratchHome();
    hermes.agentSession("a", "cli", turns(["xyloquartz", "a1", "u2", "a2"]));
    const app = await start();
    await app.services.run("truncate", { session_id: "a", keep_count: 2 });
    await app.services.run("erase", await app.services.run("clear", { session_id: "a" }));
    expect(filesContaining(app.dataDir, "yloquartz")).toEqual([]);
  });
});
