"use client";

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { getJson, postJson } from "@/components/api/http";
import { queryKeys } from "@/components/api/keys";
import { PageSection } from "@/components/shell/page";
import { Checkbox } from "@/components/ui/checkbox";
import { formatCount, formatNumber } from "@/components/ui/format";
import { toastFailure } from "@/components/ui/toast";
import type { Keeping } from "@/lib/model/keeping";

const queryKey = queryKeys.lists("keeping");
const BUSY_POLL_MS = 1_000;

function summaryOf({ copy_count, only_copy_count, busy }: Keeping): string {
  return [
    formatCount(copy_count, "copy", "copies"),
    only_copy_count > 0 && `${formatNumber(only_copy_count)} with no original`,
    busy && "updating…",
  ]
    .filter(Boolean)
    .join(" · ");
}

export function KeepEverything() {
  const client = useQueryClient();
  const { data, error } = useQuery({
    queryKey,
    queryFn: ({ signal }) => getJson<Keeping>("/api/keeping", {}, signal),
    refetchInterval: ({ state }) => state.data?.busy && BUSY_POLL_MS,
  });
  const { mutate, isPending, variables } = useMutation({
    mutationFn: (keep_everything: boolean) => postJson<Keeping>("/api/keeping", { keep_everything }),
    onSuccess: (keeping) => client.setQueryData(queryKey, keeping),
    onError: (failure) => toastFailure("Could not save the setting", failure),
  });

  return (
    <PageSection title="Kept copies" aside={data ? summaryOf(data) : error?.message}>
      <p className="mb-1 text-muted">
        Agents prune their own history: Hermes after 90 days, Claude Code after 30. Threadkeep copies what is pinned or
        in Trash, with its subagents, and shows the copy once the original is gone.
      </p>
      <Checkbox checked={isPending ? variables : (data?.keep_everything ?? false)} disabled={!data} onChange={mutate}>
        Keep everything
        <span className="text-faint"> · takes about as much disk space as the text of all sessions</span>
      </Checkbox>
    </PageSection>
  );
}
