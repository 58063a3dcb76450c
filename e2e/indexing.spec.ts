/** The built program indexes on two threads, which the unit tests do not. */
import { chat, EPOCH } from "@/lib/sources/hermes/testing/home";
import { expect } from "./support/test";
import { test } from "./support/transcript";

const SESSIONS = 40;

function fill(hermes) {
  for (let number = 0; number < SESSIONS; number++) {
    const messages = chat(`mark${number}x ${"filler words ".repeat(100)}`, 500, EPOCH + number * 1_000);
    hermes.agentSession(`s${number}`, "cli", messages);
  }
}

const found = async (server, q) => (await server.get("/api/sessions/search", { q, limit: "100" })).body;

test("every message can be found once indexing ends, also when it was killed midway", async ({ hermes, serve }) => {
  fill(hermes);
  const server = await serve({ indexed: false });
  await expect.poll(async () => (await found(server, "filler")).count, { intervals: [10] }).toBeGreaterThan(0);
  await server.restart("SIGKILL");
  await server.indexed();

  expect(await found(server, "filler 499")).toMatchObject({ count: SESSIONS, incomplete: false });
  for (const session_id of ["s0", "s20", "s39"]) {
    expect((await server.get("/api/session/find", { session_id, q: "filler" })).body.positions).toHaveLength(500);
  }
});

test("an erase in the midst of indexing takes its own words and no others", async ({ hermes, serve }) => {
  fill(hermes);
  const server = await serve({ indexed: false });
  await expect.poll(async () => (await found(server, "mark39x")).count, { intervals: [10] }).toBe(1);
  await server.post("/api/session/delete", { session_id: "s39" });
  expect((await server.post("/api/session/erase", { session_id: "s39" })).status).toBe(200);
  await server.indexed();

  expect((await found(server, "mark39x")).count).toBe(0);
  expect((await found(server, "filler 499")).count).toBe(SESSIONS - 1);
});
