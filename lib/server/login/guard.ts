import type { IncomingMessage } from "node:http";
import { parse } from "hono/utils/cookie";
import type { Guard } from "../gate";
import { toHandler } from "../handler";
import { isSameSecret, Logins } from "./logins";
import { LOGIN_COOKIE, LOGIN_PATHS, loginRoutes } from "./routes";

/** `token` is the one that the command line finds in the data folder. */
export function passwordGuard(dataDir: string, password: string, token: string): Guard {
  const logins = new Logins(dataDir, password);

  function isKnown({ headers: { authorization, cookie = "" } }: IncomingMessage): boolean {
    if (authorization && isSameSecret(authorization, `Bearer ${token}`)) return true;
    return logins.has(parse(cookie, LOGIN_COOKIE)[LOGIN_COOKIE] ?? "");
  }

  return {
    admits: (request, path) => !LOGIN_PATHS.has(path) && isKnown(request),
    login: toHandler(loginRoutes(logins)),
  };
}
