import { expect, test } from "vitest";
import { chat, EPOCH, turns } from "@/lib/sources/hermes/testing/home";
import { scratchHome } from "@/lib/sources/hermes/testing/scratch-home";

const said = (text: string, start = EPOCH) => turns(text.split(" "), start);
const FOUR = said("u1 a1 u2 a2");
const shown = async (app, id = "a") =>
  (await app.open(id)).messages.flatMap(({ content, notice }) => (notice ? [] : content)).join(" ");

async function cutTo(keep_count: number, store) {
  const { hermes, start } = scratchHome();
  store(hermes);
  const app = await start();
  return { hermes, app, ...(await app.services.run("truncate", { session_id: "a", keep_count })) };
}
const inDatabase = (hermes) => hermes.agentSession("a", "cli", FOUR);
const inBoth = (hermes) => hermes.agentSession("a", "webui", FOUR).webSession("a", FOUR);

test("turns that follow a cut show after it, and what was cut never returns", async () => {
  const { hermes, app } = await cutTo(2, inBoth);
  const later = said("u2′ a2′ u3 a3", EPOCH + 50);
  hermes.append("a", later).write("a.json", { ...hermes.sidecar("a"), messages: [...said("u1 a1"), ...later] });
  const again = await app.restart();
  expect(await shown(again)).toBe("u1 a1 u2′ a2′ u3 a3");
  await again.services.reindex();
  expect(await shown(again)).toBe("u1 a1 u2′ a2′ u3 a3");
  expect((await again.services.search({ q: "a1" })).sessions).toHaveLength(1);
});

test("what the agent adds to a cleared terminal session shows, even the same words", async () => {
  const { hermes, app } = await cutTo(0, inDatabase);
  hermes.append("a", said("u3 a3 u1 a1", EPOCH + 50));
  await app.rescan();
  expect(await shown(app)).toBe("u3 a3 u1 a1");
  expect((await app.services.search({ q: "u2" })).sessions).toEqual([]);
});

test.each([
  ["compacts the session in place", (hermes) => hermes.compact("a", FOUR.slice(2))],
  ["gives the copies new times", (hermes) => hermes.compact("a", said("u2 a2", EPOCH + 100), { asOldBuild: true })],
  ["moves it to a new id", (hermes) => hermes.rotate("a", "b", FOUR.slice(2))],
])("a cut holds when the agent %s", async (_, compress) => {
  const { hermes, app } = await cutTo(2, inDatabase);
  compress(hermes);
  await app.rescan();
  expect(await shown(app)).toBe("u1 a1");
});

test("a cut holds when hermes-webui saves the whole sidecar again", async () => {
  const { hermes, app, trash_id } = await cutTo(2, inBoth);
  hermes.webSession("a", FOUR);
  await app.rescan();
  expect(await shown(app)).toBe("u1 a1");
  await app.services.run("restore", { trash_id });
  expect(hermes.sidecar("a").messages).toEqual(FOUR);
});

test("a cut counts the messages of both stores and of the whole chain", async () => {
  const { app } = await cutTo(5, (hermes) => {
    hermes.webSession("a", said("u1 a1")).agentSession("a", "webui", FOUR);
    hermes.rotate("a", "b", said("u3 a3", EPOCH + 50));
  });
  expect(await shown(app)).toBe("u1 a1 u2 a2 u3");
});

test("of equal messages with no times, only those after the cut go", async () => {
  const same = Array.from({ length: 4 }, () => ({ role: "user", content: "go" }));
  const { app } = await cutTo(3, (hermes) => hermes.webSession("a", same));
  expect(await shown(app)).toBe("go go go");
  await app.services.run("truncate", { session_id: "a", keep_count: 1 });
  expect(await shown(app)).toBe("go");
});

test("a message with no time shows after a cut, even one that reads like what was cut", async () => {
  const { hermes, start } = scratchHome();
  const messages = [{ role: "user", content: "hi" }];
  hermes.webSession("a", messages);
  const app = await start();
  await app.services.run("clear", { session_id: "a" });
  hermes.write("a.json", { ...hermes.sidecar("a"), messages });
  await app.rescan();
  expect(await app.texts("a")).toEqual(["hi"]);
});

test("a cut leaves the markers that keep hermes-webui from undoing it, and no backup", async () => {
  const { hermes } = await cutTo(2, (home) => {
    home.webSession("a", FOUR, { unknown: { kept: true }, context_messages: FOUR });
    home.write("a.json.bak", home.sidecar("a"));
  });
  expect(hermes.sidecar("a")).toMatchObject({
    unknown: { kept: true },
    message_count: 2,
    context_messages: FOUR.slice(0, 2),
    truncation_watermark: EPOCH + 1,
    truncation_boundary: EPOCH + 1,
    intentional_shrink_generation: expect.stringMatching(/^[0-9a-f]{12}4[0-9a-f]{19}$/),
  });
  expect(hermes.index()).toMatchObject([{ message_count: 2, last_message_at: EPOCH + 1 }]);
  expect(hermes.read("a.json.bak")).toBeUndefined();
});

test("a cut that would remove nothing changes nothing", async () => {
  const { hermes, trash_id } = await cutTo(4, inDatabase);
  expect([trash_id, hermes.sidecar("a")]).toEqual([null, undefined]);
});

test.each([
  ["a lease on the chain's first id", 409, (hermes) => hermes.lease("a").rotate("a", "b")],
  ["an expired lease", 200, (hermes) => hermes.lease("a", { seconds: -1 })],
  ["a turn that hermes-webui is running", 409, (hermes) => streaming(hermes, process.pid)],
  ["a turn whose process is gone", 200, (hermes) => streaming(hermes, 99_999_999)],
])("clearing during %s gives %i", async (_, status, occupy) => {
  const { hermes, start } = scratchHome();
  occupy(inBoth(hermes));
  expect((await (await start()).post("/api/session/clear", { session_id: "a" })).status).toBe(status);
});

function streaming(hermes, pid: number) {
  hermes.webSession("a", FOUR, { active_stream_id: "s" }).write(`_turn_journal/a~${pid}.jsonl`, "");
}

test("a fork takes exactly the first messages, whichever page is loaded", async () => {
  const { hermes, start } = scratchHome();
  const messages = chat("said", 100);
  hermes.agentSession("a", "cli", messages, { title: "Long" });
  const app = await start();
  await app.open("a", { msg_limit: 30 });
  const { body } = await app.post("/api/session/branch", { session_id: "a", keep_count: 80 });
  expect(hermes.sidecar(body.session_id)).toMatchObject({
    title: "Long (fork)",
    parent_session_id: "a",
    session_source: "fork",
    messages: messages.slice(0, 80),
  });
  expect(await app.texts("a")).toHaveLength(100);
});
