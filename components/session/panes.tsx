import clsx from "clsx";
import { type CSSProperties, useEffect, useState } from "react";
import { useShortcut } from "@/components/ui/shortcut";
import { useNavigation } from "./navigation";
import { Pane } from "./pane";
import { SESSION_SHORTCUTS } from "./shortcuts";
import { Splitter, useStoredShare } from "./splitter";

interface PanesProps {
  /** The key that finds is a pane's, and not the parent's. */
  hasFindKey: boolean;
  onFocus: () => void;
}

/** One subagent sits beside its parent where there is room. Otherwise, and in a comparison, panes cover the parent. */
export function Panes({ hasFindKey, onFocus }: PanesProps) {
  const { panes, showPanes } = useNavigation();
  const [share, setShare] = useStoredShare();
  const [focused, setFocused] = useState(0);
  const isAlone = panes.length === 1;
  const keyed = Math.min(focused, panes.length - 1);

  useShortcut(SESSION_SHORTCUTS.closePanes, () => showPanes([]));
  useFocusReturn();

  return (
    <div
      style={{ "--share": `${share}%` } as CSSProperties}
      className={clsx(
        "absolute inset-0 flex bg-canvas",
        isAlone
          ? "@3xl/view:relative @3xl/view:w-(--share) @3xl/view:border-l"
          : "snap-x snap-mandatory divide-x overflow-x-auto",
      )}
      onFocusCapture={onFocus}
    >
      {isAlone && <Splitter share={share} onChange={setShare} className="@max-3xl/view:hidden" />}
      {panes.map((id, index) => (
        // Keyed by place, so that a pane keeps the focus as it steps between siblings.
        <Pane
          key={index}
          id={id}
          isAlone={isAlone}
          hasKeys={index === keyed}
          hasFindKey={hasFindKey && index === keyed}
          onFocus={() => setFocused(index)}
        />
      ))}
    </div>
  );
}

/** When the panes close, the focus goes back to whatever opened them. */
function useFocusReturn(): void {
  const [opener] = useState(() => document.activeElement);
  useEffect(
    () => () => {
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    },
    [opener],
  );
}
