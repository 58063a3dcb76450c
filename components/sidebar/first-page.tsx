import { useQueryClient } from "@tanstack/react-query";
import { createContext, type ReactNode, use, useState } from "react";
import { facetsQuery, sessionPagesQuery } from "@/components/api/session-queries";
import { useHydrated } from "@/components/ui/hydrated";
import type { ListRequest } from "@/lib/model/requests";
import type { Facets, SessionList } from "@/lib/model/session";

/** The unfiltered list, which the server draws into the first paint. */
export interface FirstPage {
  request: ListRequest;
  list: SessionList;
  facets: Facets;
  /** The day of each `last_message_at` in the list, by the server's clock. */
  days: Record<number, string>;
}

const ServerDays = createContext<FirstPage["days"]>({});

export function FirstPageProvider({ page, children }: { page?: FirstPage; children: ReactNode }) {
  const client = useQueryClient();
  // Once only: as `initialData` it would bring old rows back whenever the query was made anew.
  const [days] = useState(() => {
    if (!page) return {};
    client.setQueryData(sessionPagesQuery(page.request).queryKey, { pages: [page.list], pageParams: [""] });
    client.setQueryData(facetsQuery.queryKey, page.facets);
    return page.days;
  });
  return <ServerDays value={days}>{children}</ServerDays>;
}

/** Defined until the browser has taken over: its first render must group the rows as the server's did. */
export function useServerDays(): FirstPage["days"] | undefined {
  const days = use(ServerDays);
  return useHydrated() ? undefined : days;
}
