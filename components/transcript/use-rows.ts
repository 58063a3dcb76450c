import { type UseQueryResult, useQueries } from "@tanstack/react-query";
import { useMemo } from "react";
import { blockQuery } from "@/components/session/queries";
import type { SessionDetail } from "@/lib/model/session";
import { blocksAround, type Page, rowsOf } from "./rows";

function combine(results: UseQueryResult<Page>[]) {
  const failed = results.filter(({ isLoadingError }) => isLoadingError);
  return {
    pages: results.flatMap(({ data }) => data ?? []),
    failure: failed[0]?.error?.message,
    retries: failed.map(({ refetch }) => refetch),
  };
}

/** The rows in and around a range of positions, as far as they have arrived. */
export function useRows(session: SessionDetail, range: { startIndex: number; endIndex: number } | null) {
  const { session_id, message_count, messages, _messages_offset } = session;
  const blocks = range ? blocksAround(range.startIndex, range.endIndex, message_count) : [];
  const { pages, failure, retries } = useQueries({
    queries: blocks.map((block) => blockQuery(session_id, block)),
    combine,
  });

  const rows = useMemo(
    () => rowsOf([...pages, { offset: _messages_offset, messages }], message_count),
    [pages, _messages_offset, messages, message_count],
  );
  return { rows, failure, retry: () => Promise.all(retries.map((refetch) => refetch())) };
}
