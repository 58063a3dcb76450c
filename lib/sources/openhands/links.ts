/**
 * OpenHands makes no links, but its agent can write to a conversation's folder. One in there is never followed:
 * it could lead out of the source, or round in circles.
 */
import { type Dirent, existsSync, lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { AppError } from "@/lib/model/errors";

export function refuseLink(path: string): string {
  if (lstatSync(path).isSymbolicLink()) throw new AppError("bad_request", "It is a link, so it is not followed.");
  return path;
}

/** Empty for a folder that is not there. */
export function entriesIn(folder: string): Dirent[] {
  return existsSync(join(folder, "/")) ? readdirSync(refuseLink(folder), { withFileTypes: true }) : [];
}
