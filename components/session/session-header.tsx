import { Network, TableOfContents, TextSearch } from "lucide-react";
import { useState } from "react";
import { SessionMenu } from "@/components/actions/session-menu";
import { SidebarButton } from "@/components/shell/sidebar-button";
import { Button } from "@/components/ui/button";
import { formatCount, formatNumber } from "@/components/ui/format";
import { IconButton } from "@/components/ui/icon-button";
import { lazyModule } from "@/components/ui/lazy-module";
import { useShortcut } from "@/components/ui/shortcut";
import type { SessionDetail } from "@/lib/model/session";
import { useNavigation } from "./navigation";
import { SessionFacts, SessionMarks } from "./session-facts";
import { SESSION_SHORTCUTS } from "./shortcuts";
import { TitleBar } from "./title-bar";

const useFindModule = lazyModule(() => import("./find-bar"));
const useOutlineModule = lazyModule(() => import("./outline"));
const useMapModule = lazyModule(() => import("@/components/delegation/delegation-map"));
const useFamilyModule = lazyModule(() => import("@/components/delegation/family-bar"));

export function SessionHeader({ session }: { session: SessionDetail }) {
  const { query, panes, showMatch } = useNavigation();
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
    { label: "Find in session", icon: TextSearch, shortcut: SESSION_SHORTCUTS.find, onSelect: find },
  ];

  // Beside a pane, the browser's own find is the only one that can see both.
  useShortcut(SESSION_SHORTCUTS.find, find, panes.length === 0 || isFinding);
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
      <SessionFacts session={session}>
        <SessionMarks session={session} />
      </SessionFacts>
      {isFinding && FindBar && <FindBar id={session.session_id} focusRequests={findRequests} onClose={stopFinding} />}
      {dialog === "outline" && Outline && <Outline id={session.session_id} onClose={closeDialog} />}
      {dialog === "map" && DelegationMap && <DelegationMap id={session.session_id} onClose={closeDialog} />}
    </header>
  );
}
