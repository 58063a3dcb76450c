import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { chat, EPOCH } from "@/lib/sources/hermes/testing/home";
import { scratchHome } from "@/lib/sources/hermes/testing/scratch-home";

async function deletedFromBoth() {
  const { hermes, start } = scratchHome();
  hermes.webSession("a", chat("needle")).agentSession("a", "webui", chat("needle"));
  const app = await start();
  await app.services.run("delete", { session_id: "a" });
  return { hermes, app };
}

async function expectGone(app, session_id = "a") {
  await app.rescan();
  expect((await app.get("/api/session", { session_id })).status).toBe(404);
  expect(await app.ids({ include_archived: true, include_empty: true })).toEqual([]);
  expect((await app.services.search({ q: "needle" })).sessions).toEqual([]);
}

test("a deleted session stays gone through a restart and a new catalog, and hermes-webui is told", async () => {
  const { hermes, app } = await deletedFromBoth();
  expect([hermes.sidecar("a"), hermes.index(), hermes.tombstones()]).toEqual([undefined, [], ["a"]]);
  await expectGone(app);
  const again = await app.restart();
  await expectGone(again);
  await again.services.reindex();
  expect((await again.get("/api/session", { session_id: "a" })).status).toBe(404);
  await expectGone(again);
});

test("it stays gone when hermes-webui drops its tombstone and saves it again, and Restore keeps all of both", async () => {
  const { hermes, app } = await deletedFromBoth();
  rmSync(hermes.path("_deleted_webui_sessions.json"));
  hermes.webSession("a", chat("newer", 2, EPOCH + 50));
  await expectGone(app);
  await app.services.run("restore", { session_id: "a" });
  expect(hermes.sidecar("a").messages).toEqual([...chat("needle"), ...chat("newer", 2, EPOCH + 50)]);
});

test("it stays gone when the agent carries it on under a new id, and Trash says that it has grown", async () => {
  const { hermes, app } = await deletedFromBoth();
  hermes.rotate("a", "b", chat("needle again", 2, EPOCH + 50));
  await expectGone(app, "b");
  expect(await app.services.run("listTrash", {})).toMatchObject([{ message_count: 4, new_message_count: 2 }]);
  expect(await app.services.run("restore", { session_id: "b" })).toEqual({ session_id: "b", forked: false });
  expect(await app.texts("a")).toHaveLength(6);
});

test("deleting by any id takes the whole chain and its subagents off the list, but not its branch", async () => {
  const { hermes, start } = scratchHome();
  hermes.agentSession("a", "cli", chat("a")).rotate("a", "b", chat("b"));
  hermes.agentSession("kid", "subagent", chat("kid"), { parent_session_id: "a" });
  hermes.agentSession("branch", "cli", chat("own"), { parent_session_id: "b" });
  const app = await start();
  await app.services.run("delete", { session_id: "a" });
  expect(await app.ids()).toEqual(["branch"]);
  expect(await app.texts("kid")).toHaveLength(4);
  await app.services.run("restore", { session_id: "b" });
  expect((await app.ids()).sort()).toEqual(["b", "branch", "kid"]);
});

test("a store that refuses the write gives the cause, and nothing changes", async () => {
  const { hermes, start } = scratchHome();
  // A folder under the name of the index's temporary file refuses even root.
  hermes.webSession("a", chat("a")).write("_index.json.tmp.threadkeep-new/in-the-way", "");
  const app = await start();
  const { status, body } = await app.post("/api/session/delete", { session_id: "a" });
  expect([status, body.error]).toEqual([503, expect.stringContaining("_index.json")]);
  expect([await app.ids(), hermes.index().length, hermes.tombstones()]).toEqual([["a"], 1, []]);
  expect(hermes.sidecar("a").messages).toHaveLength(4);
  expect(await app.services.run("listTrash", {})).toEqual([]);
});

test("a session in which a reply is being written here is not deleted", async () => {
  const { hermes, start } = scratchHome();
  hermes.webSession("a", chat("a"));
  const app = await start();
  app.engine.runningTurns.add("a");
  expect((await app.post("/api/session/delete", { session_id: "a" })).status).toBe(409);
});
