import { describe, expect, it } from "vitest";
import { tasksOf } from "./tasks";

const call = { id: "c1", tasks: [{ goal: "Audit Postgres" }, { goal: "Audit MySQL" }] };
const child = (title, spawn) => ({ title, state: "done", spawn });

describe("tasksOf", () => {
  it("links each task to the child that names it, and guesses no other", () => {
    const children = [
      child("Audit Postgres", null),
      child("From another call with the same id", { position: 9, call_id: "c1", task: 0 }),
      child("MySQL", { position: 1, call_id: "c1", task: 1 }),
    ];
    expect(tasksOf({ call, results: [] }, 1, children).map((task) => task.child?.title)).toEqual([undefined, "MySQL"]);
  });

  it("takes the state of a task without a child from the call's result", () => {
    const outcomes = [
      { task: 0, state: "running" },
      { task: 1, state: "failed" },
      { task: 1, state: "done", call_id: "another" },
    ];
    const tasks = tasksOf({ call, results: [{ message: { outcomes } }] }, 1, []);
    expect(tasks.map(({ state }) => state)).toEqual([undefined, "failed"]);
  });
});
