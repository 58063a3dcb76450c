import { readdirSync, readFileSync } from "node:fs";
import { LIMITS } from "@/lib/model/limits";
import { type RawRequest, rawRequest } from "./support/raw-request";
import { expect, test } from "./support/test";

function actionIds(): string[] {
  return Object.keys(JSON.parse(readFileSync(".next/server/server-reference-manifest.json", "utf8")).node);
}

function action(id: string, body: string, headers = {}): RawRequest {
  return { path: "/", body, headers: { "next-action": id, "content-type": "text/plain", ...headers } };
}

test("only loopback names are served", async ({ serve, port }) => {
  const server = await serve();
  for (const path of ["/", "/health", "/api/sessions", "/_next/static/none.js"]) {
    for (const host of ["other.example", `localhost.other.example:${port}`, "192.0.2.1"]) {
      expect((await rawRequest(server, { path, headers: { host } })).status, `${host}${path}`).toBe(403);
    }
  }
  for (const host of [`localhost:${port}`, `[::1]:${port}`, "LOCALHOST"]) {
    expect((await rawRequest(server, { path: "/health", headers: { host } })).status, host).toBe(200);
  }
});

test("another site can link to a page, but cannot call a route or an action", async ({ serve }) => {
  const server = await serve({ demo: true });
  const foreign = [
    { origin: "https://other.example" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
    { "sec-fetch-site": "cross-site" },
    { "sec-fetch-site": "same-site" },
  ];
  for (const headers of foreign) {
    const calls = [
      { path: "/api/sessions", headers },
      { path: "/api/session/pin", headers, body: "{}" },
      action(actionIds()[0], "[]", headers),
    ];
    for (const call of calls) expect((await rawRequest(server, call)).status, JSON.stringify(call)).toBe(403);
  }
  expect((await rawRequest(server, { path: "/", headers: { "sec-fetch-site": "cross-site" } })).status).toBe(200);
  expect((await rawRequest(server, { path: "/api/sessions", headers: { origin: server.url } })).status).toBe(200);
});

test("an action is answered from any page, under any name of the server", async ({ serve, port }) => {
  const server = await serve({ demo: true });
  const headers = { host: `localhost:${port}`, origin: `http://localhost:${port}` };
  for (const id of actionIds()) {
    for (const path of ["/", "/search"]) {
      expect((await rawRequest(server, { ...action(id, "[{}]", headers), path })).body, id).toMatch(/\{"ok":/);
    }
  }
});

test("a body past a limit is refused, whether or not it states its length", async ({ serve }) => {
  const server = await serve();
  const path = "/api/session/pin";
  const large = JSON.stringify({ padding: "x".repeat(LIMITS.bodyBytes) });
  const deep = "[".repeat(LIMITS.jsonDepth + 1);

  expect((await rawRequest(server, { path, body: large })).status).toBe(413);
  expect((await rawRequest(server, { path, body: large, headers: { "transfer-encoding": "chunked" } })).status).toBe(
    413,
  );
  expect((await rawRequest(server, action(actionIds()[0], large))).status).toBe(413);
  expect((await rawRequest(server, { path: "/api/session/import", body: large })).status).not.toBe(413);
  expect(await rawRequest(server, { path, body: deep })).toEqual({
    status: 400,
    body: expect.stringContaining("nested"),
  });
});

test("no bad request is answered with 500, or shows in the log", async ({ serve }) => {
  const server = await serve({ demo: true });
  const addresses = [
    "/%",
    "/%00",
    "//",
    "/\\",
    "/..%2f",
    "/500",
    "/_error",
    "/index",
    "*",
    "/?_rsc=%",
    "/a".repeat(3000),
  ];
  const nextAddresses = [
    "/_next/image?url=/",
    "/_next/static/%ff",
    "/_next/static/../../package.json",
    "/_next/data/x/y.json",
  ];
  const sessionPages = ["%E0%A4%A", "%00", "%25", "..%2Fstate", "x".repeat(5000)].map((id) => `/session/${id}`);
  const asset = `/_next/static/chunks/${readdirSync(".next/static/chunks")[0]}`;
  const headerSets = [
    { rsc: "1", "next-router-state-tree": "private words" },
    { rsc: "1", "next-router-state-tree": "[1]" },
    { rsc: "1", "next-router-prefetch": "1", "next-router-segment-prefetch": "%", "next-url": "%" },
    { "x-forwarded-host": "[", "x-forwarded-proto": "%", "x-matched-path": "%", "x-nonce": "<" },
    { range: "bytes=999999999-", "if-match": "x", cookie: "%=%; ;" },
    { connection: "upgrade", upgrade: "websocket" },
  ];
  const bodies = [
    "",
    "private words",
    "null",
    "{}",
    '["$1"]',
    '["$@0"]',
    '["$F1"]',
    "[]",
    "[null]",
    '[{"session_id":[]}]',
  ];

  const requests: RawRequest[] = [
    ...[...addresses, ...nextAddresses, ...sessionPages].map((path) => ({ path })),
    ...["/", asset, "/api/sessions"].flatMap((path) => [
      ...headerSets.map((headers) => ({ path, headers })),
      ...["PUT", "DELETE", "OPTIONS", "TRACE", "POST"].map((method) => ({ path, method })),
    ]),
    ...actionIds().flatMap((id) => bodies.map((body) => action(id, body))),
    ...["", "x", "constructor", "0".repeat(42)].map((id) => action(id, "[]")),
    action(actionIds()[0], "private words", { "content-type": "multipart/form-data" }),
    ...bodies.map((body) => ({ path: "/api/session/pin", body })),
  ];
  for (const request of requests) {
    expect.soft((await rawRequest(server, request)).status, JSON.stringify(request).slice(0, 200)).toBeLessThan(500);
  }
  expect(server.log).not.toContain("private w");
  expect((await server.get("/")).status).toBe(200);
});

test("every page has a nonce of its own, and its scripts carry it", async ({ serve }) => {
  const server = await serve({ demo: true });
  const nonces = new Set();
  for (const path of ["/", "/", "/no-such-page"]) {
    const { headers, body } = await server.get(path);
    const nonce = /'nonce-([^']+)'/.exec(headers.get("content-security-policy"))[1];
    const scripts = body.match(/<script[^>]*>/g);
    expect(scripts.filter((script) => !script.includes(`nonce="${nonce}"`))).toEqual([]);
    nonces.add(nonce);
  }
  expect(nonces.size).toBe(3);
});

test("markup that got into a page could neither run nor fetch", async ({ page, serve, port, pageErrors }) => {
  await serve({ demo: true });
  await page.goto("/");
  // To the page at 127.0.0.1, the same server under another name is a remote site.
  await page.evaluate((markup) => {
    document.body.insertAdjacentHTML("beforeend", markup);
  }, `<img src="http://localhost:${port}/pixel.png" onerror="document.title = 'ran'">`);

  await expect
    .poll(() => pageErrors.toSorted())
    .toEqual([expect.stringContaining("img-src"), expect.stringContaining("script-src")]);
  await expect(page).not.toHaveTitle("ran");
  pageErrors.length = 0;
});

test("the browser is not sent the schema library", () => {
  const scripts = readdirSync(".next/static/chunks").filter((name) => name.endsWith(".js"));
  expect(scripts.length).toBeGreaterThan(0);
  expect(scripts.filter((name) => readFileSync(`.next/static/chunks/${name}`).includes("$ZodError"))).toEqual([]);
});
