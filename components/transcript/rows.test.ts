import { describe, expect, it } from "vitest";
import { BLOCK_SIZE, blocksAround, rowsOf } from "./rows";

const user = (content, extra) => ({ role: "user", content, ...extra });
const calling = (...ids) => ({
  role: "assistant",
  content: "",
  tool_calls: ids.map((id) => ({ id, type: "function", function: { name: "terminal", arguments: "{}" } })),
});
const result = (id, content = "ok") => ({ role: "tool", tool_call_id: id, content });
const whole = (...messages) => rowsOf([{ offset: 0, messages }], messages.length);
const answers = (row) => row.exchanges.map(({ results }) => results.map(({ position }) => position));

describe("rowsOf", () => {
  it("puts each result under its call, in whatever order they came back", () => {
    const rows = whole(calling("a", "b"), result("b"), result("a"));
    expect(answers(rows.get(0))).toEqual([[2], [1]]);
    expect(rows.get(2).shownAt).toBe(0);
  });

  it("gives a result to the nearest earlier call when an id is used again", () => {
    const rows = whole(calling("a"), result("a"), calling("a"), result("a"));
    expect([answers(rows.get(0)), answers(rows.get(2))]).toEqual([[[1]], [[3]]]);
  });

  it("leaves a result without a call as a row of its own", () => {
    expect(whole(result("a"), calling("a")).get(0).shownAt).toBeUndefined();
  });

  it("pairs across neighbouring pages, but not across messages that are not loaded", () => {
    const first = { offset: 0, messages: [calling("a")] };
    expect(rowsOf([first, { offset: 1, messages: [result("a")] }], 9).get(1).shownAt).toBe(0);
    expect(rowsOf([first, { offset: 5, messages: [result("a")] }], 9).get(5).shownAt).toBeUndefined();
  });

  it("counts from the start of the session when only its end is loaded", () => {
    const rows = rowsOf([{ offset: 79, messages: [user("80th"), calling("a", "b"), result("a"), result("b")] }], 100);
    expect([rows.get(79).keepCount, rows.get(80).keepCount]).toEqual([80, 83]);
  });

  it("does not let a late result pull the messages before it into a cut", () => {
    expect(whole(calling("a"), user("meanwhile"), result("a")).get(0).keepCount).toBe(1);
  });

  it("prefers the later page and drops what a cut removed", () => {
    const stale = { offset: 0, messages: [user("old"), user("cut")] };
    const rows = rowsOf([stale, { offset: 0, messages: [user("new")] }], 1);
    expect([...rows.values()].map(({ message }) => message.content)).toEqual(["new"]);
  });

  it("opens a turn once for a run of calls, and marks where inherited messages begin and end", () => {
    const rows = whole(user("a", { inherited: true }), user("b"), calling("a"), result("a"), calling("b"));
    expect([...rows.values()].map((row) => row.opensTurn)).toEqual([true, true, true, false, false]);
    expect([0, 1, 2].map((position) => rows.get(position).opensEra)).toEqual(["inherited", "own", undefined]);
  });
});

describe("blocksAround", () => {
  it("asks for the same few blocks however long the session is", () => {
    expect(blocksAround(250 * BLOCK_SIZE, 250 * BLOCK_SIZE + 9, 1_000_000)).toEqual([249, 250, 251]);
  });

  it("stays inside the session", () => {
    expect(blocksAround(0, 3, 4)).toEqual([0]);
    expect(blocksAround(0, 0, 0)).toEqual([]);
  });
});
