import { chmodSync, readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { chatHome } from "@/lib/chat/testing/chat-app";
import { says } from "@/lib/chat/testing/scripted-server";
import { chat, EPOCH } from "@/lib/sources/hermes/testing/home";
import { scratchHome } from "@/lib/sources/hermes/testing/scratch-home";

const pinnedIds = async (app) =>
  (await app.services.list({})).sessions.filter(({ pinned }) => pinned).map(({ session_id }) => session_id);

const KINDS = [
  ["web", (hermes) => hermes.webSession("a", chat("a")).agentSession("a", "webui", chat("a"))],
  ["terminal", (hermes) => hermes.agentSession("a", "cli", chat("a"))],
];

test.each(KINDS)("a %s session stays pinned through compression", async (_, store) => {
  const { hermes, start } = scratchHome();
  store(hermes);
  const app = await start();
  await app.services.run("pin", { session_id: "a" });
  hermes.rotate("a", "b", chat("b", 2, EPOCH + 50));
  await app.rescan();
  expect(await app.ids()).toEqual(["b"]);
  expect(await app.open("a")).toMatchObject({ session_id: "b", pinned: true });
});

test("a pin in the library outlives the id that it was made under", async () => {
  const { hermes, start } = scratchHome();
  hermes.agentSession("a", "cli", chat("a"));
  const app = await start();
  await app.services.run("pin", { session_id: "a" });
  hermes.rotate("a", "b", chat("b", 2, EPOCH + 50));
  await app.rescan();
  hermes.prune("a");
  expect(await pinnedIds(await app.restart())).toEqual(["b"]);
});

test.each(KINDS)(
  "a %s session that is pinned and unpinned stays so, whatever the agent's flag says",
  async (_, store) => {
    const { hermes, start } = scratchHome();
    store(hermes).db.exec("UPDATE sessions SET pinned = 1");
    const app = await start();
    await app.services.run("pin", { session_id: "a" });
    await app.services.run("pin", { session_id: "a", pinned: false });
    expect(await pinnedIds(await app.restart())).toEqual([]);
  },
);

test("a pin starts from the sidecar, or else from the agent's flag", async () => {
  const { hermes, start } = scratchHome();
  hermes.webSession("web", chat("web", 6), { pinned: true }).agentSession("web", "webui", chat("web"), { pinned: 0 });
  hermes.agentSession("cli", "cli", chat("cli"), { pinned: 1 }).agentSession("other", "cli", chat("other"));
  expect(await pinnedIds(await start())).toEqual(["web", "cli"]);
});

test("fifty sessions can be pinned at once", async () => {
  const { hermes, start } = scratchHome();
  const ids = Array.from({ length: 50 }, (_, index) => `s${index}`);
  for (const id of ids) hermes.webSession(id, chat(id));
  const app = await start();
  await Promise.all(ids.map((session_id) => app.post("/api/session/pin", { session_id })));
  expect(await pinnedIds(app)).toHaveLength(50);
  expect(hermes.index().filter(({ pinned }) => pinned)).toHaveLength(50);
});

test("marks outlive the catalog, and move into the sidecar when the session is claimed", async () => {
  const { hermes, start } = scratchHome();
  hermes.agentSession("a", "cli", chat("a"));
  const app = await start();
  await app.services.run("rename", { session_id: "a", title: " Two\nlines " });
  await app.services.run("archive", { session_id: "a" });
  await app.services.run("tag", { session_id: "a", tags: ["x", "x"] });
  expect(hermes.sidecar("a")).toBeUndefined();

  await app.services.reindex();
  await app.services.run("claim", { session_id: "a" });
  expect(await app.open("a")).toMatchObject({ title: "Two lines", archived: true, tags: ["x"] });
  expect(hermes.sidecar("a")).toMatchObject({ title: "Two lines", archived: true, manual_title: true });
});

test.each([
  ["a cut", (app) => app.services.run("truncate", { session_id: "a", keep_count: 1 })],
  [
    "a cut that is undone",
    async (app) => app.services.run("restore", await app.services.run("clear", { session_id: "a" })),
  ],
  ["a turn", (app) => app.say("a", "go on")],
])("once %s has claimed a session, its pin is the sidecar's", async (_, claim) => {
  const { hermes, server, start } = await chatHome();
  hermes.agentSession("a", "cli", chat("a"));
  server.will(says("ok"));
  const app = await start();
  await app.services.run("pin", { session_id: "a" });
  await claim(app);
  expect(await pinnedIds(app)).toEqual(["a"]);
  hermes.write("a.json", { ...hermes.sidecar("a"), pinned: false });
  await app.rescan();
  expect(await pinnedIds(app)).toEqual([]);
});

test("a mark changes its own values in the sidecar and the index, and no other byte", async () => {
  const { hermes, start } = scratchHome();
  // None of these would survive JSON.parse and JSON.stringify.
  const awkward = '"7": 1.0,\n"big": 12345678901234567890,\n"nan": NaN,\n"escaped": "\\u00e9",\n"model"';
  const text = (name) => readFileSync(hermes.path(name), "utf8");
  hermes.webSession("other", chat("other")).webSession("a", [{ role: "user", content: "Hi", unknown: [] }]);
  for (const [name, indent] of [
    ["a.json", "  "],
    ["_index.json", "    "],
  ]) {
    hermes.write(name, text(name).replace('"model"', awkward.replaceAll("\n", `\n${indent}`)));
  }
  chmodSync(hermes.path("a.json"), 0o640);
  const { mode, ino } = statSync(hermes.path("a.json"));
  const expected = ["a.json", "_index.json"].map((name) => text(name).replace('"pinned": false', '"pinned": true'));

  await (await start()).services.run("pin", { session_id: "a" });
  expect(["a.json", "_index.json"].map(text)).toEqual(expected);
  expect(statSync(hermes.path("a.json"))).toMatchObject({ mode, ino: expect.not.toBeOneOf([ino]) });
});

test("a key that a sidecar gains goes before its messages, where hermes-webui looks for it", async () => {
  const { hermes, start } = scratchHome();
  hermes.write("a.json", { session_id: "a", messages: chat("a"), later: 1 });
  await (await start()).services.run("rename", { session_id: "a", title: "New" });
  expect(Object.keys(hermes.sidecar("a")).slice(-2)).toEqual(["messages", "later"]);
  expect(hermes.index()).toMatchObject([{ session_id: "a", title: "New", message_count: 4 }]);
});
