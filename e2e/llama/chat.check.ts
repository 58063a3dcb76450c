import { join } from "node:path";
import { eventsIn } from "@/lib/chat/testing/stream-events";
import { chat, TestHome } from "@/lib/sources/hermes/testing/home";
import type { TestServer } from "../support/server";
import { expect } from "../support/test";
import { LLAMA_KEY, test } from "./llama-server";

async function say(server: TestServer, session_id: string, message: string) {
  const { stream_id } = (await server.post("/api/chat/start", { session_id, message })).body;
  const events = eventsIn((await server.get("/api/chat/stream", { stream_id })).body);
  const tokens = events.filter(({ event }) => event === "token").map(({ data }) => data.text);
  return { events, tokens, names: events.map(({ event }) => event) };
}

const messagesOf = async (server: TestServer, session_id: string): Promise<{ content: string; notice?: string }[]> =>
  (await server.get("/api/session", { session_id })).body.session.messages;

function writeSession(home: string, messages = chat("earlier", 2)): void {
  new TestHome(join(home, ".hermes")).webSession("one", messages);
}

for (const kind of ["openai-compatible", "openai", "anthropic"]) {
  test(`a turn streams through the ${kind} provider`, async ({ home, serve, llamaUrl }) => {
    writeSession(home);
    const server = await serve();
    await server.post("/api/chat/providers/save", { name: "llama", kind, url: llamaUrl, api_key: LLAMA_KEY });
    expect((await server.post("/api/chat/providers/test", { name: "llama" })).body).toMatchObject({ ok: true });

    const { events, names, tokens } = await say(server, "one", "Hello");
    expect(names.slice(-2)).toEqual(["done", "stream_end"]);
    expect(tokens.length).toBeGreaterThan(1);
    expect(events.at(-2)?.data.usage.input_tokens).toBeGreaterThan(0);
    expect((await messagesOf(server, "one")).slice(2)).toMatchObject([
      { content: "Hello" },
      { content: tokens.join("") },
    ]);
  });
}

test("a fork's own key is accepted after a restart, where the provider's gets a 401", async ({
  home,
  serve,
  llamaUrl,
}) => {
  writeSession(home);
  const server = await serve({ env: { THREADKEEP_PROVIDER_URL: llamaUrl, THREADKEEP_PROVIDER_KEY: "not-the-key" } });
  await server.post("/api/session/secrets", { session_id: "one", api_key: LLAMA_KEY });
  const fork = (await server.post("/api/session/branch", { session_id: "one" })).body.session_id;
  await server.post("/api/session/secrets", { session_id: "one", api_key: null });
  await server.restart();

  expect((await say(server, fork, "Hello")).names).toContain("done");
  expect((await say(server, "one", "Hello")).events).toMatchObject([{ event: "apperror", data: { type: "auth" } }]);
  expect((await messagesOf(server, "one")).slice(2)).toMatchObject([{ content: "Hello" }, { notice: "error" }]);
  expect(server.log).not.toContain(LLAMA_KEY);
});

test("a history that overflows the context is compacted, and the turn is answered", async ({
  home,
  serve,
  llamaUrl,
}) => {
  const stored = chat("Some words to fill the context. ".repeat(6), 30);
  writeSession(home, stored);
  const server = await serve({ env: { THREADKEEP_PROVIDER_URL: llamaUrl, THREADKEEP_PROVIDER_KEY: LLAMA_KEY } });

  const { names, tokens } = await say(server, "one", "Hello");
  expect([...new Set(names)]).toEqual(["compressing", "compressed", "token", "done", "stream_end"]);
  const messages = await messagesOf(server, "one");
  expect(messages.filter(({ notice }) => notice)).toMatchObject([{ notice: "summary" }]);
  expect(messages.filter(({ notice }) => !notice).map(({ content }) => content)).toEqual([
    ...stored.map(({ content }) => content),
    "Hello",
    tokens.join(""),
  ]);
});
