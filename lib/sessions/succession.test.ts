import { describe, expect, test } from "vitest";
import { chat, EPOCH } from "@/lib/sources/hermes/testing/home";
import { scratchHome } from "@/lib/sources/hermes/testing/scratch-home";
import { filesContaining } from "./testing/files";

const FIRST = ["xyloquartz 0", "xyloquartz 1"];
const WHOLE = [...FIRST, "b 0", "b 1"];

/** The web session `a`, which the agent has compressed into `b`. Only `a` has a sidecar. */
async function compressed(...actions: string[]) {
  const { hermes, start } = scratchHome();
  const messages = chat("xyloquartz", 2);
  hermes.webSession("a", messages).agentSession("a", "webui", messages);
  hermes.rotate("a", "b", chat("b", 2, EPOCH + 50));
  const app = await start();
  for (const action of actions) await app.services.run(action, { session_id: "a" });
  await app.rescan();
  const prune = async (...ids: string[]) => {
    for (const id of ids) hermes.prune(id);
    await app.services.reindex();
    await app.rescan();
  };
  return { hermes, app, prune };
}

describe.each([[["a"]], [["a", "b"]]])("a chain whose sidecar has an old id, once the agent prunes %j,", (pruned) => {
  test("is still one pinned session with every message", async () => {
    const { hermes, app, prune } = await compressed("pin");
    await prune(...pruned);
    expect((await app.services.list({})).sessions).toMatchObject([{ session_id: "b", pinned: true }]);
    expect(await app.texts("a")).toEqual(WHOLE);

    await app.services.run("pin", { session_id: "b", pinned: false });
    expect([(await app.open("b")).pinned, hermes.sidecar("a").pinned]).toEqual([false, false]);
  });

  test("comes back from Trash with its sidecar", async () => {
    const { hermes, app, prune } = await compressed("delete");
    await prune(...pruned);
    await app.services.run("restore", { session_id: "b" });
    expect([await app.ids(), await app.texts("b")]).toEqual([["b"], WHOLE]);
    expect([hermes.sidecar("a")?.session_id, hermes.tombstones()]).toEqual(["a", []]);
  });

  test("is erased with its sidecar", async () => {
    const { hermes, app, prune } = await compressed("delete");
    await prune(...pruned);
    await app.services.run("erase", { session_id: "b" });
    expect([filesContaining(app.dataDir, "yloquartz"), hermes.dump()]).toEqual([[], [[], []]]);
  });
});

test("an id that hermes-webui deletes leaves its chain, and the rest stays", async () => {
  for (const [deleted, left] of ["ab", "ba"]) {
    const { hermes, app, prune } = await compressed();
    if (deleted === "a") hermes.removeSidecar("a");
    hermes.tombstone(deleted);
    await prune("a", deleted);
    expect([await app.ids(), (await app.get("/api/session", { session_id: deleted })).status]).toEqual([[left], 404]);
  }
});

test("a cut holds when the agent deletes the newest row of its chain", async () => {
  const { hermes, start } = scratchHome();
  hermes.agentSession("a", "cli", chat("a")).rotate("a", "b", chat("b", 2, EPOCH + 50));
  const app = await start();
  await app.services.run("truncate", { session_id: "b", keep_count: 1 });
  hermes.prune("b");
  await app.rescan();
  expect([await app.ids(), await app.texts("a")]).toEqual([["b"], ["a 0"]]);
});
