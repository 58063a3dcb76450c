import { expect, test } from "vitest";
import { EPOCH } from "./testing/home";
import { scratchHome } from "./testing/scratch-home";

const SPELLINGS = [
  ["a number", (seconds: number) => `${seconds}.0`],
  ["a date", (seconds: number) => new Date(seconds * 1000).toISOString()],
];

const EXPECTED = {
  created_at: EPOCH,
  last_message_at: EPOCH + 5,
  input_tokens: 12,
  estimated_cost: 0.25,
  pinned: false,
  archived: true,
  messages: [{ content: "said", timestamp: EPOCH + 5 }],
};

test.each(SPELLINGS)("a database that holds text reads the same, with %s for a time", async (_, spell) => {
  const { hermes, start } = scratchHome("old");
  hermes.db.exec(`DROP TABLE sessions; DROP TABLE messages;
    CREATE TABLE sessions (id TEXT PRIMARY KEY, source, started_at, input_tokens, estimated_cost_usd, pinned, archived);
    CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id, role, content, timestamp, active, compacted)`);
  const figures = { input_tokens: "12", estimated_cost_usd: "0.25", pinned: "0", archived: "1" };
  hermes.insert("sessions", { id: "a", source: "cli", started_at: spell(EPOCH), ...figures }).append("a", [
    { role: "user", content: "said", timestamp: spell(EPOCH + 5), active: "1", compacted: "0" },
    { role: "assistant", content: "undone", timestamp: spell(EPOCH + 6), active: "0", compacted: "0" },
  ]);
  expect(await (await start()).open("a")).toMatchObject(EXPECTED);
});

test.each(SPELLINGS)("a sidecar that holds text reads the same, with %s for a time", async (_, spell) => {
  const { hermes, start } = scratchHome();
  hermes.webSession("a", [{ role: "user", content: "said", timestamp: spell(EPOCH + 5) }], {
    created_at: spell(EPOCH),
    input_tokens: "12",
    estimated_cost: "0.25",
    pinned: "false",
    archived: "true",
  });
  expect(await (await start()).open("a")).toMatchObject(EXPECTED);
});
