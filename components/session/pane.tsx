import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Lock, Maximize2, Search, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { sessionPath } from "@/components/api/paths";
import { useRouter } from "@/components/api/router";
import { FamilyBar } from "@/components/delegation/family-bar";
import { TitleBar } from "@/components/shell/title-bar";
import type { Target } from "@/components/transcript/scrolling";
import { Transcript } from "@/components/transcript/transcript";
import { Badge } from "@/components/ui/badge";
import { IconButton } from "@/components/ui/icon-button";
import { useShortcut } from "@/components/ui/shortcut";
import type { SessionDetail } from "@/lib/model/session";
import { FindBar } from "./find-bar";
import { useNavigation } from "./navigation";
import { sessionQuery } from "./queries";
import { SessionFacts } from "./session-facts";
import { SESSION_SHORTCUTS } from "./shortcuts";
import { isGone, Unavailable } from "./unavailable";

const USUAL_PLACE: Target = {};

interface PaneProps {
  id: string;
  isAlone: boolean;
  /** The keys that step between siblings act on this pane. */
  hasKeys: boolean;
  hasFindKey: boolean;
  onFocus: () => void;
}

export function Pane({ id, isAlone, hasKeys, hasFindKey, onFocus }: PaneProps) {
  const { panes, showPanes } = useNavigation();
  const router = useRouter();
  const element = useRef<HTMLElement>(null);
  const { data, error, refetch } = useQuery(sessionQuery(id));
  const session = isGone(error) ? undefined : data;
  const takeFocus = () => element.current?.focus({ preventScroll: true });

  useEffect(() => {
    if (hasKeys && !element.current?.contains(document.activeElement)) takeFocus();
  }, [hasKeys]);

  const [finding, setFinding] = useState<{ id: string; requests: number }>();
  const findRequests = finding?.id === id ? finding.requests : 0;
  const find = () => setFinding({ id, requests: findRequests + 1 });
  function stopFinding() {
    setFinding(undefined);
    takeFocus();
  }
  useShortcut(SESSION_SHORTCUTS.find, find, hasFindKey);

  return (
    <section
      ref={element}
      data-pane
      tabIndex={-1}
      aria-label={session ? `Subagent: ${session.title}` : "Subagent"}
      className={clsx(
        "@container flex flex-1 snap-start flex-col outline-none",
        isAlone ? "min-w-0" : "min-w-[min(20rem,88%)]",
      )}
      onFocus={onFocus}
    >
      <TitleBar>
        <h2 title={session?.title} className={clsx("truncate px-2 font-semibold", !hasKeys && "text-muted")}>
          {session?.title ?? "Subagent"}
        </h2>
        <span className="mr-auto flex">
          <Badge title="Subagents are read-only">
            <Lock /> <span className="@max-md:sr-only">Read-only</span>
          </Badge>
        </span>
        <IconButton icon={Search} label="Find in subagent" onClick={find} />
        <IconButton icon={Maximize2} label="Open on its own page" onClick={() => router.push(sessionPath(id))} />
        <IconButton icon={X} label="Close pane" onClick={() => showPanes(panes.filter((pane) => pane !== id))} />
      </TitleBar>
      {session ? (
        <>
          <FamilyBar session={session} hasKeys={hasKeys} />
          <SessionFacts inPane session={session} />
          <PaneTranscript key={id} session={session} findRequests={findRequests} onStopFinding={stopFinding} />
        </>
      ) : (
        <Unavailable error={error} onRetry={refetch} />
      )}
    </section>
  );
}

interface PaneTranscriptProps {
  session: SessionDetail;
  /** Zero while nothing is being found. */
  findRequests: number;
  onStopFinding: () => void;
}

/** The words in the address are the parent's, so a pane holds its own. */
function PaneTranscript({ session, findRequests, onStopFinding }: PaneTranscriptProps) {
  const id = session.session_id;
  const { paneTarget } = useNavigation();
  const [query, setQuery] = useState("");
  const [match, setMatch] = useState<Target>();
  const target = match ?? (paneTarget?.id === id ? paneTarget : USUAL_PLACE);

  function show(words: string, position?: number) {
    setQuery(words);
    if (position !== undefined) setMatch({ position });
  }
  function close() {
    setQuery("");
    onStopFinding();
  }

  return (
    <>
      {findRequests > 0 && (
        <FindBar
          id={id}
          query={query}
          position={target.position}
          readingAt={() => target.position ?? 0}
          onShow={show}
          focusRequests={findRequests}
          onClose={close}
        />
      )}
      <Transcript session={session} target={target} query={query} />
    </>
  );
}
