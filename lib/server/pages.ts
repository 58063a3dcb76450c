/** Next, which serves the pages and their server actions. It is most of the start-up time, so it loads when needed. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type next from "next";
import { packageRoot } from "@/lib/package-root";
import type { Handler } from "./gate";

async function startNext(port: number): Promise<Handler> {
  // Given its built configuration, as in a standalone build, Next does not load a compiler to read next.config.ts.
  const { config } = JSON.parse(readFileSync(join(packageRoot, ".next", "required-server-files.json"), "utf8"));
  process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = JSON.stringify(config);

  const createApp: typeof next = createRequire(import.meta.url)("next");
  const app = createApp({ dir: packageRoot, dev: false, quiet: true, port });
  await app.prepare();
  return app.getRequestHandler();
}

export function createPages(): Handler {
  let started: Promise<Handler> | undefined;
  return async (request, response) => {
    started ??= startNext(request.socket.localPort ?? 0);
    await (await started)(request, response);
  };
}
