import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Maximize2, X } from "lucide-react";
import { useRouter } from "next/navigation";
import { type CSSProperties, useEffect, useRef, useState } from "react";
import { sessionPath } from "@/components/api/paths";
import { FamilyBar } from "@/components/delegation/family-bar";
import type { Target } from "@/components/transcript/scrolling";
import { Transcript } from "@/components/transcript/transcript";
import { IconButton } from "@/components/ui/icon-button";
import { useShortcut } from "@/components/ui/shortcut";
import { useNavigation } from "./navigation";
import { sessionQuery } from "./queries";
import { SessionFacts, SessionMarks } from "./session-facts";
import { SESSION_SHORTCUTS } from "./shortcuts";
import { Splitter, useStoredShare } from "./splitter";
import { TitleBar } from "./title-bar";
import { isGone, Unavailable } from "./unavailable";

const USUAL_PLACE: Target = {};

/** One subagent sits beside its parent where there is room. Otherwise, and in a comparison, panes cover the parent. */
export function Panes() {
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
    >
      {isAlone && <Splitter share={share} onChange={setShare} className="@max-3xl/view:hidden" />}
      {panes.map((id, index) => (
        // Keyed by place, so that a pane keeps the focus as it steps between siblings.
        <Pane key={index} id={id} isAlone={isAlone} hasKeys={index === keyed} onFocus={() => setFocused(index)} />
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

interface PaneProps {
  id: string;
  isAlone: boolean;
  /** The keys that step between siblings act on this pane. */
  hasKeys: boolean;
  onFocus: () => void;
}

function Pane({ id, isAlone, hasKeys, onFocus }: PaneProps) {
  const { panes, paneTarget, showPanes } = useNavigation();
  const router = useRouter();
  const element = useRef<HTMLElement>(null);
  const { data, error, refetch } = useQuery(sessionQuery(id));
  const session = isGone(error) ? undefined : data;

  useEffect(() => {
    if (hasKeys && !element.current?.contains(document.activeElement)) element.current?.focus({ preventScroll: true });
  }, [hasKeys]);

  return (
    <section
      ref={element}
      tabIndex={-1}
      aria-label={session ? `Subagent: ${session.title}` : "Subagent"}
      className={clsx(
        "@container flex flex-1 snap-start flex-col outline-none",
        isAlone ? "min-w-0" : "min-w-[min(20rem,88%)]",
      )}
      onFocus={onFocus}
    >
      <TitleBar>
        <h2 title={session?.title} className={clsx("mr-auto truncate pl-2 font-semibold", !hasKeys && "text-muted")}>
          {session?.title ?? "Subagent"}
        </h2>
        <IconButton icon={Maximize2} label="Open on its own page" onClick={() => router.push(sessionPath(id))} />
        <IconButton icon={X} label="Close pane" onClick={() => showPanes(panes.filter((pane) => pane !== id))} />
      </TitleBar>
      {session ? (
        <>
          <FamilyBar session={session} hasKeys={hasKeys} />
          <SessionFacts session={session}>
            <SessionMarks session={session} />
          </SessionFacts>
          <Transcript key={id} session={session} target={paneTarget?.id === id ? paneTarget : USUAL_PLACE} />
        </>
      ) : (
        <Unavailable error={error} onRetry={refetch} />
      )}
    </section>
  );
}
