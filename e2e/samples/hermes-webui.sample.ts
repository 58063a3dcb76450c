import { join } from "node:path";
import { expect, test } from "../support/test";
import { copySample, countsOf, readmeOf, sessionFor, sessionsOf } from "./sample";

/** This README has a list of remarks in place of a table. These are what they come to. */
const EXPECTED = {
  "35739d33cce3": { message_count: 2 },
  "20261225_071603_a1b2c3": { source_tag: "cli", Calls: 1, Results: 1 },
  "310c375d2326": { title: "Bread notes", Calls: 1, Results: 1 },
  da7de6c2e751: { pinned: true, message_count: 4 },
  "50e6047811ea": { parent_session_id: "da7de6c2e751", relation: "branch", message_count: 2 },
  b99fc89e79fa: { archived: true },
  "870f6a171f0c": { message_count: 2 },
  "7538e4bb6365": { message_count: 0 },
};
const DELETED = "7e1bb1ebc107";

test("hermes-webui", async ({ home, serve }) => {
  copySample("hermes-webui/webui", join(home, ".hermes", "webui"));
  const server = await serve();
  const sessions = await sessionsOf(server);

  const named = [...readmeOf("hermes-webui").matchAll(/`(\w+)`:/g)].map(([, id]) => id);
  expect(named).toEqual([...Object.keys(EXPECTED), DELETED]);
  expect(sessions).toHaveLength(Object.keys(EXPECTED).length);
  for (const [id, expected] of Object.entries(EXPECTED)) {
    const session = sessionFor(sessions, id);
    const usual = { pinned: false, archived: false, read_only: false, parent_session_id: null };
    expect.soft({ ...session, ...countsOf(session.messages) }, id).toMatchObject({ ...usual, ...expected });
  }
  expect((await server.get("/api/session", { session_id: DELETED })).status).toBe(404);
  expect((await server.get("/api/sessions/facets")).body.projects).toMatchObject([
    { value: sessionFor(sessions, "310c375d2326").project_id, label: "Kitchen", count: 1 },
  ]);
});
