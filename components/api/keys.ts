/** The roots of all query keys. A live event or an action refreshes whatever is under the root that it concerns. */
export const queryKeys = {
  sessions: ["session"],
  /** Everything about one session. */
  session: (id: string, ...rest: unknown[]) => ["session", id, ...rest] as const,
  /** Everything that any session can change: lists, facets, search results, Trash. */
  lists: (...rest: unknown[]) => ["lists", ...rest] as const,
};
