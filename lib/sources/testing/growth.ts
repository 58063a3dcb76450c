import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect } from "vitest";
import type { Source } from "../source";
import { Follower } from "./reading";

/** Writes a file again in pieces that end anywhere. After each, going on must give what reading afresh does. */
export function expectGrowthToReadTheSame(source: Source, id: string, path: string) {
  const bytes = readFileSync(path);
  const follow = () => new Follower((checkpoint) => source.read(id, { checkpoint }));
  const growsAlike = fc.property(fc.array(fc.noBias(fc.nat(bytes.length)), { minLength: 5, maxLength: 30 }), (cuts) => {
    writeFileSync(path, "");
    const follower = follow();
    const edges = [0, ...cuts.sort((a, b) => a - b)];
    for (const [index, edge] of edges.entries()) {
      appendFileSync(path, bytes.subarray(edge, edges[index + 1]));
      const afresh = follow().catchUp();
      expect(follower.catchUp().messages).toEqual(afresh.messages);
      expect(follower.last?.findings).toEqual(afresh.last?.findings);
    }
  });
  fc.assert(growsAlike, { seed: 5, numRuns: 30 });
}
