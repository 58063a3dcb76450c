/** Puts the parts together: the worker, the API, the pages, and the gate in front of them. */
import { randomBytes } from "node:crypto";
import { createServer } from "node:http";
import type { EngineOptions } from "@/lib/engine/engine";
import { connectToWorker } from "@/lib/engine/worker-link";
import { Services } from "@/lib/services/services";
import type { ServerSettings } from "@/lib/settings/server-settings";
import { createGate, type Handler } from "./gate";
import { handOver } from "./handover";
import { listen } from "./listen";
import { createPages } from "./pages";

async function loadApi(services: Services): Promise<Handler> {
  const [{ getRequestListener }, { createApi }] = await Promise.all([
    import("@hono/node-server"),
    import("@/lib/http/api"),
  ]);
  // Its faster Request and Response would replace the global ones, which Next builds on.
  return getRequestListener(createApi(services).fetch, { overrideGlobalObjects: false });
}

export async function startServer(options: EngineOptions, settings: ServerSettings) {
  // The worker starts first, and scans while this thread loads the rest.
  const services = new Services(options, connectToWorker);
  handOver(services);
  const token = randomBytes(32).toString("base64url");
  const server = createServer();

  async function close() {
    server.close();
    server.closeAllConnections();
    await services.close();
  }

  try {
    const [api] = await Promise.all([loadApi(services), services.ready()]);
    server.on("request", createGate({ settings, api, pages: createPages() }));
    return { url: await listen(server, settings), token, services, close };
  } catch (error) {
    await close();
    throw error;
  }
}
