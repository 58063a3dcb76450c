/** llama.cpp's own server on loopback, with a model of random weights: its replies are short nonsense. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePort } from "../support/server";
import { test as base, expect } from "../support/test";

export const LLAMA_KEY = "the-servers-own-key";
/** A prompt costs about a token a byte. */
const CONTEXT_TOKENS = 2048;

export const test = base.extend<object, { llamaUrl: string }>({
  llamaUrl: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const folder = mkdtempSync(join(tmpdir(), "threadkeep-llama-"));
      const model = join(folder, "tiny.gguf");
      execFileSync(process.execPath, [join(import.meta.dirname, "tiny-gguf.js"), model]);
      const port = await freePort();
      const flags = `--host 127.0.0.1 --port ${port} --offline -c ${CONTEXT_TOKENS} -np 1 -t 1 --chat-template chatml`;
      const server = spawn(
        process.env.LLAMA_SERVER ?? "llama-server",
        ["-m", model, "--api-key", LLAMA_KEY, ...flags.split(" ")],
        {
          stdio: "ignore",
          env: { NODE_ENV: "test", PATH: process.env.PATH, HOME: folder },
        },
      );
      try {
        await once(server, "spawn");
        const url = `http://127.0.0.1:${port}`;
        const isReady = () =>
          fetch(`${url}/health`).then(
            ({ ok }) => ok,
            () => false,
          );
        await expect.poll(isReady, { timeout: 90_000 }).toBe(true);
        await use(`${url}/v1`);
      } finally {
        server.kill("SIGKILL");
        rmSync(folder, { recursive: true, force: true });
      }
    },
    { scope: "worker" },
  ],
});
