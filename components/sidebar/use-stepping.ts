import { startTransition, useEffect, useMemo, useOptimistic, useRef } from "react";
import { useRouter } from "@/components/api/router";
import { APP_SHORTCUTS } from "@/components/shell/shortcuts";
import { useShortcut } from "@/components/ui/shortcut";
import type { Entry } from "./entries";

/** The keys that open the session below or above the open one. */
export function useStepping(entries: Entry[], openId: string | undefined): void {
  const router = useRouter();
  // A second key press counts from where the first is going, not from the page that is still shown.
  const [from, setFrom] = useOptimistic(openId);
  const rows = useMemo(() => entries.filter((entry) => entry.type === "session"), [entries]);
  const indexOf = (id: string | undefined) => rows.findIndex(({ key }) => key === id);

  const last = useRef<{ id?: string; above?: string }>({});
  useEffect(() => {
    const index = indexOf(openId);
    if (index >= 0) last.current = { id: openId, above: rows[index - 1]?.key };
  });

  /** After an archive or a delete, the keys go on from the gap that the row has left. */
  function indexAfter(by: 1 | -1): number {
    if (indexOf(from) >= 0) return indexOf(from) + by;
    const { id, above } = last.current;
    return indexOf(id) >= 0 ? 0 : Math.max(0, indexOf(above) + (by === 1 ? 1 : 0));
  }

  function step(by: 1 | -1) {
    const next = indexAfter(by);
    const [target, following] = [rows[next], rows[next + by]];
    if (!target) return;
    startTransition(() => {
      setFrom(target.key);
      router.push(target.href);
    });
    if (following) router.prefetch(following.href);
  }

  useShortcut(APP_SHORTCUTS.next, () => step(1));
  useShortcut(APP_SHORTCUTS.previous, () => step(-1));
}
