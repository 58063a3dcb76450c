import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { queryKeys } from "@/components/api/keys";
import { toast } from "@/components/ui/toast";
import { oneByOne } from "./batch";

interface BatchOptions<Item, Value> {
  work: (item: Item) => Promise<Value>;
  /** Called at the end if anything succeeded. */
  onDone: (values: Value[]) => void;
  /** Called at the end unless there are refusals to read. */
  onClose: () => void;
}

/** Runs a change over many items from a dialog. It stops when asked to, or when the dialog is closed. */
export function useBatch<Item extends { title: string }, Value>({ work, onDone, onClose }: BatchOptions<Item, Value>) {
  const client = useQueryClient();
  const [settled, setSettled] = useState(0);
  const running = useRef<AbortController>(undefined);

  const { mutate, isPending, data } = useMutation({
    async mutationFn(items: Item[]) {
      running.current = new AbortController();
      const onStep = () => setSettled((count) => count + 1);
      const { done, refused } = await oneByOne(items, work, { signal: running.current.signal, onStep });
      await client.invalidateQueries({ queryKey: queryKeys.lists() });

      const [refusal] = refused;
      const isOpen = running.current !== undefined;
      if (isOpen && !refusal) onClose();
      if (!isOpen && refusal) toast({ title: refusal.item.title, description: refusal.reason, failed: true });
      if (done.length > 0) onDone(done.map(({ value }) => value));
      return refused;
    },
  });

  useEffect(
    () => () => {
      running.current?.abort();
      running.current = undefined;
    },
    [],
  );
  return { start: mutate, stop: () => running.current?.abort(), isRunning: isPending, settled, refused: data };
}
