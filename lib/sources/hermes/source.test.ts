import { expect, test } from "vitest";
import { chat, EPOCH } from "./testing/home";
import { scratchHome } from "./testing/scratch-home";

test.each(["old", "current"] as const)("both stores are listed and read in the %s schema", async (schema) => {
  const { hermes, start } = scratchHome(schema);
  hermes.webSession("web", chat("web")).agentSession("web", "webui", chat("web", 6));
  hermes.agentSession("cli", "cli", chat("cli", 2)).rotate("cli", "cli-2", chat("later", 2, EPOCH + 50));
  hermes.agentSession("child", "subagent", chat("child"), { parent_session_id: "cli" });
  const app = await start();

  expect((await app.ids()).sort()).toEqual(["child", "cli-2", "web"]);
  expect(await app.texts("web")).toEqual(chat("web", 6).map((message) => message.content));
  expect(await app.texts("cli")).toEqual(["cli 0", "cli 1", "later 0", "later 1"]);
  expect(await app.open("child")).toMatchObject({ kind: "subagent", parent_session_id: "cli-2", state: "done" });
});
