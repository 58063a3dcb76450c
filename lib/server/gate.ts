/** Every request passes here first, whether the API or Next answers it. */
import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { AppError, statusOf, toFailure } from "@/lib/model/errors";
import { LIMITS } from "@/lib/model/limits";
import type { ServerSettings } from "@/lib/settings/server-settings";
import { readBody } from "./body";
import { securePage, secureReply } from "./headers";
import { checkHost, checkOrigin } from "./origin";

export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

interface GateOptions {
  settings: ServerSettings;
  api: Handler;
  pages: Handler;
}

function pathOf({ url = "" }: IncomingMessage): string {
  if (!url.startsWith("/")) throw new AppError("bad_request", "The address is malformed.");
  const queryAt = url.indexOf("?");
  return queryAt < 0 ? url : url.slice(0, queryAt);
}

function refuse(response: ServerResponse, error: unknown): void {
  if (response.headersSent) return void response.destroy();
  const failure = toFailure(error);
  response.writeHead(statusOf(failure.code), { "content-type": "application/json" }).end(JSON.stringify(failure));
}

export function createGate({ settings, api, pages }: GateOptions): RequestListener {
  async function admit(request: IncomingMessage, response: ServerResponse) {
    secureReply(response);
    checkHost(request, settings);
    const path = pathOf(request);
    const isApi = path.startsWith("/api/") || path === "/health";
    const isRead = request.method === "GET" || request.method === "HEAD";
    // Another site may link to a page. It may not call the API even by GET, which is how a turn is cancelled.
    if (isApi || !isRead) checkOrigin(request);

    if (!isApi) {
      securePage(request, response);
      return pages(request, response);
    }
    if (!isRead) {
      const maxBytes = path === "/api/session/import" ? LIMITS.importBytes : LIMITS.bodyBytes;
      // Hono's adapter takes a body that was already read from this property.
      Object.assign(request, { rawBody: await readBody(request, maxBytes) });
    }
    response.setHeader("cache-control", "no-store");
    return api(request, response);
  }

  return (request, response) => {
    admit(request, response).catch((error) => refuse(response, error));
  };
}
