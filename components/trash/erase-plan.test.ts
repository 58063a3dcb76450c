import { expect, test } from "vitest";
import { planErase } from "./erase-plan";

const session = (session_id) => ({ kind: "session", session_id, trash_id: session_id, title: session_id });
const piece = (session_id) => ({ kind: "piece", session_id, trash_id: `piece of ${session_id}`, title: session_id });

async function ask({ kind, session_id, trash_id }) {
  if (session_id === "busy") throw new Error("A turn is running.");
  const kept_by = session_id === "codex" ? "Codex" : null;
  return { segment_count: kind === "session" ? 2 : 0, subagent_count: 1, message_count: 5, files: [trash_id], kept_by };
}

test("a piece whose session goes too is counted, but not erased a second time", async () => {
  const plan = await planErase([piece("a"), session("a"), piece("b")], ask);
  expect(plan.targets).toEqual([session("a"), piece("b")]);
  expect(plan).toMatchObject({ sessions: 1, segments: 2, pieces: 2, messages: 10, refused: [] });
});

test("what is refused is named with its reason and left out of the figures", async () => {
  const plan = await planErase([session("busy"), piece("busy"), session("codex")], ask);
  expect(plan.refused.map(({ reason }) => reason)).toEqual(["A turn is running.", "A turn is running."]);
  expect(plan).toMatchObject({ sessions: 1, pieces: 0, files: ["codex"], keptBy: ["Codex"], reachesAgent: false });
});

test("nothing more is asked once the user has stopped it", async () => {
  const stop = new AbortController();
  const plan = await planErase([session("a"), session("b")], ask, { signal: stop.signal, onStep: () => stop.abort() });
  expect(plan.targets).toEqual([session("a")]);
});
