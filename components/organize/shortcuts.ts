import type { Shortcut } from "@/components/ui/shortcut";

export const SELECTION_SHORTCUTS = {
  select: { keys: ["x"], label: "Select, to act on many" },
  deselect: { keys: ["Escape"], label: "Clear the selection" },
} satisfies Record<string, Shortcut>;
