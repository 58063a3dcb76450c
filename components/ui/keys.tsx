"use client";

import { useHydrated } from "./hydrated";
import type { Shortcut } from "./shortcut";

const NAMES: Record<string, string> = {
  mod: "Ctrl",
  alt: "Alt",
  shift: "⇧",
  Escape: "Esc",
  Enter: "↵",
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
};
const APPLE_NAMES: Record<string, string> = { ...NAMES, mod: "⌘", alt: "⌥" };

/** The caps of a shortcut's first key combination, as a hint for those who have a keyboard. */
export function Keys({ shortcut }: { shortcut: Pick<Shortcut, "keys"> }) {
  return (
    <span aria-hidden className="touch:hidden inline-flex">
      <KeyCaps keys={shortcut.keys[0] ?? ""} />
    </span>
  );
}

export function KeyCaps({ keys }: { keys: string }) {
  const names = useHydrated() && /Mac|iPhone|iPad/.test(navigator.userAgent) ? APPLE_NAMES : NAMES;
  return (
    <span className="inline-flex gap-0.5">
      {keys.split("+").map((key) => (
        <kbd key={key} className="min-w-4.5 rounded border px-1 text-center font-sans text-[11px] text-faint leading-4">
          {names[key] ?? (key.length === 1 ? key.toUpperCase() : key)}
        </kbd>
      ))}
    </span>
  );
}
