import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { queryKeys } from "@/components/api/keys";
import { type Outcome, oneByOne } from "./batch";

/** Runs a change over many items, with progress. It stops when asked to, or when its dialog goes away. */
export function useBatch<Item, Value>(
  work: (item: Item) => Promise<Value>,
  onEnd: (outcome: Outcome<Item, Value>) => void,
) {
  const client = useQueryClient();
  const [settled, setSettled] = useState(0);
  const running = useRef<AbortController>(undefined);
  const { mutate, isPending, data } = useMutation({
    async mutationFn(items: Item[]) {
      running.current = new AbortController();
      const onStep = () => setSettled((count) => count + 1);
      const outcome = await oneByOne(items, work, { signal: running.current.signal, onStep });
      await client.invalidateQueries({ queryKey: queryKeys.lists() });
      return outcome;
    },
    onSuccess: onEnd,
  });

  useEffect(() => () => running.current?.abort(), []);
  return { start: mutate, stop: () => running.current?.abort(), isRunning: isPending, settled, outcome: data };
}
