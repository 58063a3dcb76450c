import { describe, expect, it } from "vitest";
import { flattenTree } from "./tree";

const session = (session_id, parent_session_id, estimated_cost, created_at = 0) => ({
  session_id,
  parent_session_id,
  estimated_cost,
  created_at,
});
const tree = [
  session("root", null, 1),
  session("unknown", "root", null, 1),
  session("lead", "root", 2, 2),
  session("free", "root", 0, 3),
  session("nested", "lead", 4),
];
const ids = (order) => flattenTree(tree, order).map((node) => `${node.depth} ${node.session.session_id}`);

describe("flattenTree", () => {
  it("keeps a subagent under its parent in every order", () => {
    expect(ids("start")).toEqual(["0 root", "1 unknown", "1 lead", "2 nested", "1 free"]);
    expect(ids("cost")).toEqual(["0 root", "1 lead", "2 nested", "1 free", "1 unknown"]);
  });

  it("counts each cost once, and an unknown one as unknown", () => {
    expect(flattenTree(tree, "start").map(({ totalCost, partial }) => [totalCost, partial])).toEqual([
      [7, true],
      [null, true],
      [6, false],
      [4, false],
      [0, false],
    ]);
  });
});
