import { type OutgoingHttpHeaders, request } from "node:http";
import { text } from "node:stream/consumers";
import type { TestServer } from "./server";

export interface RawRequest {
  path: string;
  method?: string;
  headers?: OutgoingHttpHeaders;
  body?: string | Buffer;
}

/** Sends what `fetch` would correct or refuse to send: any Host, any address, any method. */
export function rawRequest(server: TestServer, { body, ...options }: RawRequest) {
  return new Promise<{ status: number; body: string }>((resolve, reject) => {
    const method = body === undefined ? "GET" : "POST";
    request(server.url, { method, ...options }, (response) => {
      text(response).then((body) => resolve({ status: response.statusCode ?? 0, body }), reject);
    })
      .on("error", reject)
      .end(body);
  });
}
