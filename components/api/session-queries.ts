import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import type { ListRequest } from "@/lib/model/requests";
import type { Facets, SessionDetail, SessionList } from "@/lib/model/session";
import { getJson } from "./http";
import { queryKeys } from "./keys";

/** A run that has crashed stops counting as running after a silence, and no event says so. */
const RUNNING_RECHECK_MS = 60_000;

export function sessionPagesQuery(request: ListRequest) {
  return infiniteQueryOptions({
    queryKey: queryKeys.lists("pages", request),
    queryFn: ({ pageParam, signal }) =>
      getJson<SessionList>("/api/sessions", { ...request, cursor: pageParam }, signal),
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
    refetchInterval: ({ state }) =>
      state.data?.pages[0]?.sessions.some((session) => session.state === "running") ? RUNNING_RECHECK_MS : false,
  });
}

export function sessionListQuery(request: ListRequest) {
  return queryOptions({
    queryKey: queryKeys.lists("sessions", request),
    queryFn: ({ signal }) => getJson<SessionList>("/api/sessions", request, signal),
  });
}

export const facetsQuery = queryOptions({
  queryKey: queryKeys.lists("facets"),
  queryFn: ({ signal }) => getJson<Facets>("/api/sessions/facets", {}, signal),
});

/** All that is known of a session but its messages. */
export function sessionFactsQuery(id: string) {
  return queryOptions({
    queryKey: queryKeys.session(id, "facts"),
    queryFn: async ({ signal }) =>
      (await getJson<{ session: SessionDetail }>("/api/session", { session_id: id, messages: false }, signal)).session,
  });
}
