import { expect, test } from "../support/test";
import { copySample, countsOf, dividersOf, expectRows, rowsOf, sessionFor, sessionsOf } from "./sample";

test("Codex", async ({ home, serve }) => {
  copySample("codex/home", home);
  const sessions = await sessionsOf(await serve());
  const rows = rowsOf("codex");

  expectRows(sessions, rows, ({ messages, output_tokens }) => {
    const own = messages.filter((message) => !message.inherited);
    // The README counts what Codex calls messages, which a reply with nothing but calls is not.
    const Assistant = own.filter(({ role, content }) => role === "assistant" && content !== "").length;
    return { ...countsOf(own), Assistant, Out: output_tokens ?? 0 };
  });

  for (const { id, Notes = "" } of rows) {
    const session = sessionFor(sessions, id);
    const [, user = 0, assistant = 0] = /inherits (\d+) user(?: and (\d+) assistant)?/.exec(Notes) ?? [];
    const inherited = countsOf(session.messages.filter((message) => message.inherited));
    expect.soft(inherited, `what ${id} inherits`).toMatchObject({ User: Number(user), Assistant: Number(assistant) });
    expect.soft(dividersOf(session), id).toEqual(Notes.includes("compaction") ? ["compaction"] : []);
    expect.soft(session.spawn !== null, `whether ${id} has a spawning call`).toBe(Notes.includes("child of"));
    expect.soft(JSON.stringify(session), `encrypted text in ${id}`).not.toContain("gAAAAA");
  }
});
