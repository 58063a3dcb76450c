/** Finds the subagents that go with a session. Branches and other ordinary children never do. */
import { parentIdOf } from "../agent/lineage";
import { factsOf } from "../facts";
import type { HermesHome, StoredSession } from "../home";
import { SUBAGENT } from "../origins";

/** At every depth, each after its parent. */
export function subagentsBelow(home: HermesHome, root: StoredSession): StoredSession[] {
  // Links that cannot be looked up from the parent's side.
  const unindexed = [
    ...home.databases.flatMap((database) => database.unlinkedDelegates()).map((row) => [parentIdOf(row), row.id]),
    ...home.web.sidecars().flatMap(({ id, head }) => (head?.tags.includes(SUBAGENT) ? [[head.parentId, id]] : [])),
  ];
  const family = new Map([[root.tip.id, root]]);
  for (const { segments } of family.values()) {
    for (const { id } of segments) {
      const candidates = [
        ...home.databases.flatMap((database) => database.children(id)).map((row) => row.id),
        ...unindexed.flatMap(([parentId, childId]) => (parentId === id && childId) || []),
      ];
      for (const child of candidates.flatMap((candidate) => home.find(candidate) ?? [])) {
        if (family.has(child.tip.id) || !(child.sidecar?.head || child.database)) continue;
        const { kind, parent } = factsOf(home, child);
        if (kind === "subagent" && parent?.id === id) family.set(child.tip.id, child);
      }
    }
  }
  return [...family.values()].slice(1);
}
