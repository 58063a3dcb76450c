import { Network, Search, TableOfContents } from "lucide-react";
import { useState } from "react";
import { SessionMenu } from "@/components/actions/session-menu";
import { SidebarButton } from "@/components/shell/sidebar-button";
import { TitleBar } from "@/components/shell/title-bar";
import { Button } from "@/components/ui/button";
import { formatCount, formatNumber } from "@/components/ui/format";
import { IconButton } from "@/components/ui/icon-button";
import { lazyModule } from "@/components/ui/lazy-module";
import { useShortcut } from "@/components/ui/shortcut";
import type { SessionDetail } from "@/lib/model/session";
import { currentPlace, useNavigation } from "./navigation";
import { SessionFacts } from "./session-facts";
import { SESSION_SHORTCUTS } from "./shortcuts";

const useFindModule = lazyModule(() => import("./find-bar"));
const useOutlineModule = lazyModule(() => import("./outline"));
const useMapModule = lazyModule(() => import("@/components/delegation/delegation-map"));
const useFamilyModule = lazyModule(() => import("@/components/delegation/family-bar"));

const STOP_FINDING = { keys: ["Escape"], label: "Stop finding" };

interface SessionHeaderProps {
  session: SessionDetail;
  /** The key that finds is this session's, and not a pane's. */
  hasFindKey: boolean;
}

export function SessionHeader({ session, hasFindKey }: SessionHeaderProps) {
  const { query, target, panes, showMatch } = useNavigation();
  const [dialog, setDialog] = useState<"outline" | "map">();
  // Each request to find puts the focus in the field again. A search result opens the bar without taking the focus.
  const [findRequests, setFindRequests] = useState(0);
  const isFinding = findRequests > 0 || query !== "";
  const isSubagent = session.kind === "subagent";
  const hasTree = session.child_count > 0;

  const FindBar = useFindModule(isFinding)?.FindBar;
  const Outline = useOutlineModule(dialog === "outline")?.Outline;
  const DelegationMap = useMapModule(dialog === "map")?.DelegationMap;
  const FamilyBar = useFamilyModule(isSubagent)?.FamilyBar;

  const find = () => setFindRequests(findRequests + 1);
  const stopFinding = () => {
    setFindRequests(0);
    showMatch("");
  };
  const closeDialog = () => setDialog(undefined);
  const showOutline = () => setDialog("outline");
  const aids = [
    { label: "Outline", icon: TableOfContents, shortcut: SESSION_SHORTCUTS.outline, onSelect: showOutline },
    { label: "Find in session", icon: Search, shortcut: SESSION_SHORTCUTS.find, onSelect: find },
  ];

  useShortcut(SESSION_SHORTCUTS.find, find, hasFindKey);
  useShortcut(STOP_FINDING, stopFinding, isFinding && panes.length === 0);
  useShortcut(SESSION_SHORTCUTS.outline, showOutline, panes.length < 2);
  useShortcut(SESSION_SHORTCUTS.map, () => setDialog("map"), hasTree && panes.length < 2);

  return (
    <header>
      <TitleBar>
        <SidebarButton />
        <h1 title={session.title} className="mr-auto truncate font-semibold md:pl-2">
          {session.title}
        </h1>
        {hasTree && (
          <Button
            variant="ghost"
            size="sm"
            aria-label={`Map of ${formatCount(session.child_count, "subagent")}`}
            title="Map of subagents"
            onClick={() => setDialog("map")}
          >
            <Network />
            <span className="@max-xl:hidden">{formatCount(session.child_count, "subagent")}</span>
            <span className="@xl:hidden">{formatNumber(session.child_count)}</span>
          </Button>
        )}
        {/* On a phone the title needs their room, and the menu has them too. */}
        {aids.map(({ icon, label, onSelect }) => (
          <IconButton key={label} icon={icon} label={label} className="@max-md:hidden" onClick={onSelect} />
        ))}
        <SessionMenu session={session} extra={aids} />
      </TitleBar>
      {isSubagent && FamilyBar && <FamilyBar session={session} hasKeys={panes.length === 0} />}
      <SessionFacts session={session} />
      {isFinding && FindBar && (
        <FindBar
          id={session.session_id}
          query={query}
          position={target.position}
          readingAt={() => currentPlace().at ?? session.message_count}
          onShow={showMatch}
          focusRequests={findRequests}
          onClose={stopFinding}
        />
      )}
      {dialog === "outline" && Outline && <Outline id={session.session_id} onClose={closeDialog} />}
      {dialog === "map" && DelegationMap && <DelegationMap id={session.session_id} onClose={closeDialog} />}
    </header>
  );
}
