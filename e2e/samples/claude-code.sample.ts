import { expect, test } from "../support/test";
import { copySample, countsOf, dividersOf, expectRows, readmeOf, rowsOf, sessionsOf } from "./sample";

test("Claude Code", async ({ home, serve }) => {
  copySample("claude-code/home", home);
  const sessions = await sessionsOf(await serve());
  const top = (id: string) => sessions.find((each) => each.kind !== "subagent" && each.session_id.includes(`:${id}`));

  // A warm-up is never shown, and the README counts no subagent that is written into its parent's file.
  const rows = rowsOf("claude-code").filter((row) => !row.Notes?.includes("Warmup"));
  const inline = sessions.filter(({ session_id }) => session_id.includes(":sidechain-"));
  const inFiles = sessions.filter((session) => !inline.includes(session));
  expectRows(inFiles, rows, (session) => ({ ...countsOf(session.messages), Out: session.output_tokens ?? 0 }));
  expect(inline.map((session) => session.parent_session_id)).toEqual(Array(2).fill(top("5c0375b4")?.session_id));

  const titles = [...readmeOf("claude-code").matchAll(/`(\w{8})` "(.+?)"/g)];
  expect(titles).toHaveLength(6);
  for (const [, id = "", title] of titles) expect.soft(top(id)?.title).toBe(title);

  for (const session of sessions) {
    const expected = session === top("727af0e3") ? ["compaction"] : session === top("03eb5929") ? ["reset"] : [];
    expect.soft(dividersOf(session), session.session_id).toEqual(expected);
    if (session.kind === "subagent") expect.soft(session.spawn, `the call of ${session.session_id}`).not.toBeNull();
  }
});
