/** One transcript from the sidecar and the database. */
import { describe, expect, test } from "vitest";
import { chat, EPOCH, toolCall, turns } from "../testing/home";
import { scratchHome } from "../testing/scratch-home";

async function opened({ rows, saved, fields }: { rows?; saved?; fields? }) {
  const { hermes, start } = scratchHome();
  if (rows) hermes.agentSession("a", "webui", rows);
  if (saved) hermes.webSession("a", saved, fields);
  return (await start()).open("a");
}
const contents = ({ messages }) => messages.map((message) => message.content);
const said = (text: string, start = EPOCH) => turns(text.split(" "), start);
const untimed = (messages) => messages.map(({ timestamp, ...rest }) => rest);

describe("two stores", () => {
  test.each([
    ["an id in only one", said("u1 a1").map((each, id) => ({ ...each, id })), said("u1 a1"), "u1 a1"],
    ["times that differ", said("u1 a1"), said("u1 a1", EPOCH + 0.4), "u1 a1"],
    ["no times in the sidecar", untimed(said("u1 a1")), said("u1 a1 u2 a2"), "u1 a1 u2 a2"],
    ["a database that is ahead", said("u1 a1"), said("u1 a1 u2 a2"), "u1 a1 u2 a2"],
    ["a sidecar that is ahead", said("u1 a1 u2 a2"), said("u1 a1"), "u1 a1 u2 a2"],
    ["a sidecar that lacks the start", said("u2 a2", EPOCH + 2), said("u1 a1 u2 a2"), "u1 a1 u2 a2"],
    [
      "a turn taken in the terminal",
      [...said("u1 a1"), ...said("u3 a3", EPOCH + 4)],
      said("u1 a1 u2 a2 u3 a3"),
      "u1 a1 u2 a2 u3 a3",
    ],
    ["words that are said twice", said("ok yes"), said("ok yes ok yes"), "ok yes ok yes"],
    ["a word that another message contains", said("is-it-ok? yes"), said("is-it-ok? yes ok"), "is-it-ok? yes ok"],
    ["a workspace line in one", said("u1 a1"), turns(["[Workspace::v1: /garden]\nu1", "a1\n"]), "u1 a1"],
  ])("with %s, no turn is lost or doubled", async (_, saved, rows, expected) => {
    expect(contents(await opened({ saved, rows })).join(" ")).toBe(expected);
  });

  test("a call is shown once, though the stores space its arguments differently", async () => {
    const calling = (text) => [
      { role: "assistant", tool_calls: [{ id: "c", function: { name: "ls", arguments: text } }] },
    ];
    expect((await opened({ saved: calling('{"a":1}'), rows: calling('{"a": 1}') })).messages).toHaveLength(1);
  });

  test("the prompt of a turn that crashed is shown, once", async () => {
    const fields = { pending_user_message: "u2", pending_started_at: EPOCH + 2 };
    expect(contents(await opened({ saved: said("u1 a1"), fields }))).toEqual(["u1", "a1", "u2"]);
    expect(contents(await opened({ saved: said("u1 a1"), fields, rows: said("u1 a1 u2") }))).toEqual([
      "u1",
      "a1",
      "u2",
    ]);
  });

  test.each([
    ["truncated", said("u1 a1"), [EPOCH + 1, EPOCH + 1], "u1 a1"],
    ["cleared", [], [0, 0], ""],
    ["truncated and continued", [...said("u1 a1"), ...said("u3", EPOCH + 4)], [EPOCH + 4, EPOCH + 1], "u1 a1 u3 a3"],
  ])("what hermes-webui %s stays cut", async (_, saved, [truncation_watermark, truncation_boundary], expected) => {
    const fields = { truncation_watermark, truncation_boundary };
    expect(contents(await opened({ saved, fields, rows: said("u1 a1 u2 a2 u3 a3") })).join(" ")).toBe(expected);
  });

  test("a snapshot and its continuation are one session, and a fork is not", async () => {
    const { hermes, start } = scratchHome();
    hermes.webSession("old", said("u1 a1"), { pre_compression_snapshot: true });
    hermes.webSession("new", said("u1 a1 u2 a2"), { parent_session_id: "old" });
    hermes.webSession("fork", said("u1"), { parent_session_id: "old", session_source: "fork" });
    const app = await start();
    expect(await app.ids()).toEqual(["new", "fork"]);
    expect(await app.texts("old")).toEqual(["u1", "a1", "u2", "a2"]);
    expect(await app.texts("fork")).toEqual(["u1"]);
  });
});

describe("rows", () => {
  test("keep their stored order, whatever their times", async () => {
    const rows = said("u1 a1 u2").map((row, index) => ({ ...row, timestamp: EPOCH - index }));
    expect(contents(await opened({ rows }))).toEqual(["u1", "a1", "u2"]);
  });

  test("that were undone, hidden or are bookkeeping do not show", async () => {
    const marks = [
      { active: 0 },
      { display_kind: "hidden" },
      { display_metadata: { model_only: true } },
      { role: "session_meta" },
      {},
    ];
    const rows = chat("row", 5).map((row, index) => ({ ...row, ...marks[index] }));
    expect(contents(await opened({ rows }))).toEqual(["row 4"]);
  });

  test.each([
    ["keeps their times", 0],
    ["gives them new times", 100],
  ])("that were compacted show once, behind a divider, when the agent %s", async (_, shift) => {
    const { hermes, start } = scratchHome();
    hermes.agentSession("a", "cli", said("u1 a1 u2 a2"));
    const app = await start();
    hermes
      .compact("a", said("u2 a2", EPOCH + 2 + shift), { asOldBuild: shift > 0 })
      .append("a", said("u3", EPOCH + 200));
    await app.rescan();

    const { messages } = await app.open("a");
    expect(messages.filter(({ notice }) => !notice).map(({ content, compacted }) => [content, compacted])).toEqual([
      ["u1", true],
      ["a1", true],
      ["u2", undefined],
      ["a2", undefined],
      ["u3", undefined],
    ]);
    expect(messages.filter(({ divider }) => divider)).toMatchObject([{ notice: "summary" }]);
  });

  test("that the agent undoes leave an open session", async () => {
    const { hermes, start } = scratchHome();
    hermes.agentSession("a", "cli", said("u1 a1 u2 a2"));
    const app = await start();
    hermes.db.exec("UPDATE messages SET active = 0 WHERE id > 2");
    hermes.append("a", said("u3", EPOCH + 9));
    await app.rescan();
    expect(await app.texts("a")).toEqual(["u1", "a1", "u3"]);
  });

  test("of a session that is read in several stretches all arrive", async () => {
    const rows = chat("row", 4100);
    expect(contents(await opened({ rows }))).toEqual(rows.map((row) => row.content));
  });
});

describe("content", () => {
  const encoded = (value) => `\0json:${JSON.stringify(value)}`;
  const parts = [
    { type: "text", text: "Which bird?" },
    { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } },
  ];
  const reply = [{ content: [{ type: "output_text", text: "Only here" }] }];

  test.each([
    ["text and an image", { content: encoded(parts) }, { content: parts }],
    ["the same as bytes", { content: Buffer.from(encoded(parts)) }, { content: parts }],
    ["text parts alone", { content: encoded([parts[0], parts[0]]) }, { content: "Which bird?\nWhich bird?" }],
    ["an escaped string", { content: encoded("plain") }, { content: "plain" }],
    ["parts that do not parse", { content: "\0json:[{" }, { content: "\0json:[{" }],
    ["a role in other letters", { role: " Assistant", content: "Hi" }, { role: "assistant" }],
    ["a list among the parts", { content: encoded([[{ toString: 1 }]]) }, { content: '[{"toString":1}]' }],
    ["tags", { content: "use <rules>x</rules>" }, { content: "use <rules>x</rules>" }],
    [
      "attachments",
      { content: "See\n\n[Attached files: /a/b.png]" },
      { content: "See", attachments: [{ name: "b.png" }] },
    ],
    ["reasoning", { role: "assistant", reasoning_content: "Hm" }, { content: "", reasoning: "Hm" }],
    ["a reply kept for replay", { role: "assistant", codex_message_items: reply }, { content: "Only here" }],
    ["a failed tool", { role: "tool", content: { exit_code: 2 } }, { is_error: true }],
    [
      "a call with a call_id",
      { role: "assistant", tool_calls: [{ call_id: "c", function: { name: "ls", arguments: "{}" } }] },
      { tool_calls: [toolCall("c", "ls", {})] },
    ],
  ])("%s is decoded", async (_, row, message) => {
    expect((await opened({ rows: [{ role: "user", ...row }] })).messages).toMatchObject([message]);
  });

  test("the title comes from the first real prompt, also one that shares its row with a summary", async () => {
    const summary = "[CONTEXT COMPACTION] Earlier.\n--- END OF CONTEXT SUMMARY ---\nPlant the beans";
    const rows = ["[SYSTEM: A skill was loaded]", summary].map((content) => ({ role: "user", content }));
    const { title, messages } = await opened({ rows });
    expect(title).toBe("Plant the beans");
    expect(messages.map(({ notice }) => notice)).toEqual(["injected", "summary", undefined]);
  });
});
