/** Requests that change which folders are read. */
import { z } from "zod";

/** The prefix of a root's session ids. */
export const rootName = z.string().regex(/^[a-z0-9][a-z0-9_-]{0,39}$/, "use lower-case letters, digits, - and _");

export const addRootRequest = z.object({
  kind: z.string().max(40),
  path: z.string().max(4096),
  name: rootName.optional(),
});
export type AddRootRequest = z.input<typeof addRootRequest>;

export const rootRequest = z.object({ name: rootName });
export const switchRootRequest = rootRequest.extend({ enabled: z.boolean() });
