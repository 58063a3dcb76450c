import { type QueryKey, type UseQueryOptions, useQuery, useQueryClient } from "@tanstack/react-query";
import { startTransition, useOptimistic } from "react";
import { toastFailure } from "@/components/ui/toast";
import { postJson } from "./http";

/**
 * Settings that `query` reads and a post to `path` changes. A change shows at once, and is taken back if it fails.
 * A mutation's `variables` would come a tick late, after React has put a checkbox or a select back as it was.
 */
export function useSettings<Settings extends object, Key extends QueryKey>(
  query: UseQueryOptions<Settings, Error, Settings, Key>,
  path: string,
) {
  const client = useQueryClient();
  const { data, error, refetch } = useQuery(query);
  const [settings, show] = useOptimistic(
    data,
    (before, fields: Partial<Settings>) => before && { ...before, ...fields },
  );

  /** Posts to any route that answers with the settings, and shows that answer. */
  async function save(route: string, fields: object): Promise<void> {
    client.setQueryData<Settings>(query.queryKey, await postJson<Settings>(route, fields));
  }

  function change(fields: Partial<Settings>): void {
    startTransition(async () => {
      show(fields);
      await save(path, fields).catch((failure) => toastFailure("Could not save the setting", failure));
    });
  }

  return { settings, change, save, error, refetch };
}
