import { gzipSync } from "node:zlib";
import { chat } from "@/lib/sources/hermes/testing/home";
import { expect } from "./support/test";
import { messageAt, test } from "./support/transcript";

test("a session's messages show with at most 200 kB of gzipped script", async ({ page, hermes, serve }) => {
  hermes.webSession("web", chat("line"));
  const server = await serve();
  const { body: html } = await server.get("/session/web");
  const tags = html.match(/<script [^>]*src=[^>]*>/g).filter((tag) => !/nomodule/i.test(tag));
  const paths = tags.map((tag) => /src="([^"]+)"/.exec(tag)[1]);
  const scripts = await Promise.all(paths.map(async (path) => (await server.request(path)).body));

  // When this fails, load what the first paint does not need through `lazyModule`.
  expect(scripts.reduce((bytes, script) => bytes + gzipSync(script).length, 0)).toBeLessThanOrEqual(200_000);

  await page.route(
    ({ pathname }) => pathname.endsWith(".js") && !paths.includes(pathname),
    () => {},
  );
  await page.goto("/session/web", { waitUntil: "commit" });
  await expect(messageAt(page, 3)).toContainText("line 3");
});
