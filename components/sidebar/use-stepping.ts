import { useRouter } from "next/navigation";
import { startTransition, useOptimistic } from "react";
import { APP_SHORTCUTS } from "@/components/shell/shortcuts";
import { useShortcut } from "@/components/ui/shortcut";
import type { Entry } from "./entries";

/** The keys that open the session below or above the open one. */
export function useStepping(entries: Entry[], openId: string | undefined): void {
  const router = useRouter();
  // A second key press counts from where the first is going, not from the page that is still shown.
  const [from, setFrom] = useOptimistic(openId);

  function step(by: 1 | -1) {
    const rows = entries.filter((entry) => entry.type === "session");
    const index = rows.findIndex(({ key }) => key === from);
    const next = index < 0 ? 0 : index + by;
    const [target, following] = [rows[next], rows[next + by]];
    if (!target) return;
    startTransition(() => {
      setFrom(target.key);
      router.push(target.href);
    });
    if (following) router.prefetch(following.href, { kind: "full" });
  }

  useShortcut(APP_SHORTCUTS.next, () => step(1));
  useShortcut(APP_SHORTCUTS.previous, () => step(-1));
}
