"use client";

import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { useEffect, useState } from "react";
import { useEdited } from "@/components/actions/pending-edits";
import { sessionPath } from "@/components/api/paths";
import { useRouter } from "@/components/api/router";
import { SidebarButton } from "@/components/shell/sidebar-button";
import { TitleBar } from "@/components/shell/title-bar";
import { Transcript } from "@/components/transcript/transcript";
import { lazyModule } from "@/components/ui/lazy-module";
import { useShortcut } from "@/components/ui/shortcut";
import type { SessionDetail } from "@/lib/model/session";
import { NavigationContext, useAddress, useNavigation } from "./navigation";
import { sessionQuery } from "./queries";
import { SessionFooter } from "./session-footer";
import { SessionHeader } from "./session-header";
import { SESSION_SHORTCUTS } from "./shortcuts";
import { isGone, Unavailable } from "./unavailable";

const usePanesModule = lazyModule(() => import("./panes"));

interface SessionViewProps {
  id: string;
  /** The session as the server had it when it drew the page. */
  snapshot?: { session: SessionDetail; takenAt: number };
}

export function SessionView({ id, snapshot }: SessionViewProps) {
  const navigation = useAddress(id);
  const { data, error, refetch } = useQuery({
    ...sessionQuery(id),
    initialData: snapshot?.session,
    initialDataUpdatedAt: snapshot?.takenAt,
  });
  useNewestAddress(id, data?.session_id);

  if (!data || isGone(error)) {
    return (
      <>
        <TitleBar>
          <SidebarButton />
        </TitleBar>
        <Unavailable error={error} heading="h1" onRetry={refetch} />
      </>
    );
  }
  return (
    <NavigationContext value={navigation}>
      <OpenSession stored={data} />
    </NavigationContext>
  );
}

/** Any id of a compression chain opens it, but live events and the sidebar know it by its newest. */
function useNewestAddress(id: string, newestId = id): void {
  const router = useRouter();
  useEffect(() => {
    if (newestId !== id) router.replace(sessionPath(newestId) + location.search);
  }, [router, id, newestId]);
}

function OpenSession({ stored }: { stored: SessionDetail }) {
  const session = useEdited(stored);
  const { panes, target, query, goTo, restAt } = useNavigation();
  const Panes = usePanesModule(panes.length > 0 || session.child_count > 0)?.Panes;
  const shownPanes = Panes ? panes.length : 0;
  const [isLastFocused, setLastFocused] = useState(false);
  const hasFindKey = shownPanes === 0 || isLastFocused;

  // The page's own title is the one that the session had when it was opened.
  useEffect(() => {
    document.title = `${session.title} · Threadkeep`;
  }, [session.title]);

  useShortcut(SESSION_SHORTCUTS.start, () => goTo(0));
  useShortcut(SESSION_SHORTCUTS.end, () => goTo(session.kind === "subagent" ? session.message_count : undefined));

  return (
    <div className="@container/view relative flex min-h-0 flex-1">
      {/* Panes that cover it leave it laid out, so that it is where the reader left it when they close. */}
      <div
        className={clsx(
          "@container relative flex min-w-0 flex-1 flex-col",
          shownPanes === 1 && "@max-3xl/view:invisible",
          shownPanes > 1 && "invisible",
        )}
        onFocusCapture={() => setLastFocused(true)}
      >
        <SessionHeader session={session} hasFindKey={hasFindKey} />
        <Transcript session={session} target={target} query={query} onRest={restAt} />
        <SessionFooter session={session} />
      </div>
      {Panes && shownPanes > 0 && <Panes hasFindKey={!hasFindKey} onFocus={() => setLastFocused(false)} />}
    </div>
  );
}
