import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { chat, EPOCH } from "@/lib/sources/hermes/testing/home";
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

async function truncated(...keepCounts: number[]) {
  const { hermes, start } = scratchHome();
  hermes.agentSession("a", "cli", chat("said", 6), { title: "Plan" });
  const app = await start();
  const pieces = [];
  for (const keep_count of keepCounts) {
    pieces.push({ trash_id: (await app.services.run("truncate", { session_id: "a", keep_count })).trash_id });
  }
  return { hermes, app, pieces };
}
const WHOLE = chat("said", 6).map((message) => message.content);

test("Trash lists sessions and pieces, the latest first, and previews them by the page", async () => {
  const { app, pieces } = await truncated(2);
  await app.services.run("delete", { session_id: "a" });
  expect((await app.get("/api/trash")).body.entries).toMatchObject([
    { kind: "session", title: "Plan", message_count: 2 },
    { kind: "piece", title: "Plan", message_count: 4, ...pieces[0] },
  ]);
  const preview = async (query) => (await app.get("/api/trash/preview", { ...query, offset: 1, limit: 1 })).body;
  expect(await preview({ session_id: "a" })).toMatchObject({ total: 2, messages: [{ content: "said 1" }] });
  expect(await preview(pieces[0])).toMatchObject({
    total: 4,
    messages: [{ content: "said 3" }],
    restores_as_fork: true,
  });
});

test("cuts are undone in turn, down to the sidecar that the first one made", async () => {
  const { hermes, app, pieces } = await truncated(4, 2, 0);
  for (const piece of pieces.toReversed()) expect((await app.services.run("restore", piece)).forked).toBe(false);
  expect(await app.texts("a")).toEqual(WHOLE);
  expect([hermes.sidecar("a"), hermes.index(), (await app.open("a")).kind]).toEqual([undefined, [], "terminal"]);
});

test.each([
  ["has gained a message", ({ hermes }) => hermes.append("a", chat("newer", 1, EPOCH + 50))],
  ["was pruned by the agent", ({ hermes }) => hermes.prune("a")],
  ["was cut again", ({ app }) => app.services.run("clear", { session_id: "a" })],
])("a piece whose session %s comes back as a fork, and the session is left alone", async (_, moveOn) => {
  const { hermes, app, pieces } = await truncated(4);
  await moveOn({ hermes, app });
  await app.rescan();
  const before = await app.texts("a");
  const { session_id, forked } = await app.services.run("restore", pieces[0]);
  expect([forked, await app.texts(session_id), await app.texts("a")]).toEqual([true, WHOLE, before]);
  expect((await app.post("/api/session/restore", pieces[0])).status).toBe(404);
});

test("a title that was given after a cut outlives its undoing", async () => {
  const { app, pieces } = await truncated(0);
  await app.services.run("rename", { session_id: "a", title: "Better" });
  await app.services.run("restore", pieces[0]);
  expect(await app.open("a")).toMatchObject({ title: "Better", message_count: 6 });
});

test("the prompt of a crashed turn comes back in place, also when the database has it too", async () => {
  const { hermes, start } = scratchHome();
  hermes
    .agentSession("a", "webui", chat("said", 3))
    .webSession("a", chat("said", 2), { pending_user_message: "said 2" });
  const app = await start();
  const { trash_id } = await app.services.run("clear", { session_id: "a" });
  expect(await app.services.run("restore", { trash_id })).toEqual({ session_id: "a", forked: false });
  expect(await app.texts("a")).toEqual(WHOLE.slice(0, 3));
});
