import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { chat } from "@/lib/sources/hermes/testing/home";
import { scratchHome } from "@/lib/sources/hermes/testing/scratch-home";

test.each([
  ["clear", {}],
  ["truncate", { keep_count: 2 }],
  ["delete", {}],
])("restoring after %s gives the sidecar and its backup back byte for byte", async (action, body) => {
  const { hermes, start } = scratchHome();
  hermes.webSession("web", chat("web")).agentSession("web", "webui", chat("web")).write("web.json.bak", "only copy");
  const bytes = () => ["web.json", "web.json.bak"].map((name) => readFileSync(hermes.path(name), "utf8"));
  const before = bytes();
  const app = await start();

  const { trash_id } = (await app.post(`/api/session/${action}`, { session_id: "web", ...body })).body;
  const again = await app.restart();
  expect(await again.services.run("restore", { trash_id })).toEqual({ session_id: "web", forked: false });
  expect(bytes()).toEqual(before);
  expect(await again.texts("web")).toHaveLength(4);
});
