/** The other writer is Python's SQLite, as in Hermes: a newer one would hide a lock that Threadkeep had dropped. */
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chat, TestHome } from "@/lib/sources/hermes/testing/home";
import { expect, test } from "./support/test";

test.skip(spawnSync("python3", ["-c", "import sqlite3"]).status !== 0, "Python is not installed");

function startAgent(database: string) {
  const child = spawn("python3", ["e2e/support/busy-agent.py", database], { stdio: ["pipe", "pipe", "inherit"] });
  const ended = once(child, "close");
  let written = 0;
  createInterface(child.stdout).on("line", () => written++);
  return {
    async writesMore() {
      const goal = written + 20;
      await expect.poll(() => written > goal || child.exitCode !== null).toBe(true);
      expect(child.exitCode, "the agent failed").toBeNull();
    },
    async stop() {
      child.stdin.end();
      const [code] = await ended;
      return { code, written };
    },
  };
}

test("an agent that writes 200 times a second never notices a start, browsing, erasing or a stop", async ({
  home,
  serve,
}) => {
  const hermes = new TestHome(join(home, ".hermes"));
  const doomed = Array.from({ length: 10 }, (_, index) => `short-${index}`);
  for (const id of doomed) hermes.agentSession(id, "cli", chat(id, 20));
  hermes.agentSession("long", "cli", chat("a long tool output ".repeat(100), 1000));
  hermes.agentSession("child", "subagent", chat("child"), { parent_session_id: "long" });
  hermes.agentSession("busy", "cli").close();

  const database = join(hermes.root, "state.db");
  const inodes = () => ["-wal", "-shm"].map((suffix) => statSync(database + suffix).ino);
  const agent = startAgent(database);
  try {
    await agent.writesMore();
    const before = inodes();
    const server = await serve();
    for (const session_id of ["long", ...doomed]) {
      const replies = [
        await server.get("/api/sessions"),
        await server.get("/session/busy"),
        await server.get("/api/sessions/search", { q: "step" }),
        await server.post("/api/session/delete", { session_id }),
        await server.post("/api/session/erase", { session_id }),
      ];
      expect(replies.map(({ status }) => status)).toEqual([200, 200, 200, 200, 200]);
    }
    await agent.writesMore();
    expect(await server.stop()).toBe(0);
    await agent.writesMore();
    expect(inodes()).toEqual(before);
  } finally {
    await agent.stop();
  }

  const { code, written } = await agent.stop();
  expect(code).toBe(0);
  const counts = hermes.db.prepare("SELECT session_id, count(*) FROM messages GROUP BY 1").raw().all();
  expect(counts).toEqual([["busy", written]]);
  expect(hermes.db.pragma("integrity_check", { simple: true })).toBe("ok");
  hermes.close();
});
