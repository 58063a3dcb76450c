import { FolderTree, House, Keyboard, Network, Search, SquarePen } from "lucide-react";
import { useSessionCommands } from "@/components/actions/session-actions";
import { useOpenSession } from "@/components/api/open-session";
import { useRouter } from "@/components/api/router";
import { PAGES } from "@/components/shell/pages";
import { usePreferences } from "@/components/shell/preferences-provider";
import { APP_SHORTCUTS } from "@/components/shell/shortcuts";
import { THEMES } from "@/components/shell/theme-menu";
import type { MenuItem } from "@/components/ui/menu";

const PLACES = [
  { href: "/", label: "Home", icon: House },
  { href: "/new", label: "New chat", icon: SquarePen, shortcut: APP_SHORTCUTS.newChat },
  { href: "/search", label: "Search with filters", icon: Search },
  ...PAGES,
];

/** Whether each word of the query starts a word of the label. */
function isNamedBy(query: string, label: string): boolean {
  const words = label.toLowerCase().split(" ");
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((typed) => words.some((word) => word.startsWith(typed)));
}

/** The commands that the query names, under their headings. */
export function usePaletteCommands(query: string, showShortcuts: () => void): [heading: string, items: MenuItem[]][] {
  const router = useRouter();
  const [preferences, prefer] = usePreferences();
  const { session } = useOpenSession();
  const commandsFor = useSessionCommands();
  const byDay = preferences.group === "day";
  const showsSubagents = preferences.subagents === "shown";

  const groups: Record<string, MenuItem[]> = {
    "This session": session ? commandsFor(session).flat() : [],
    "Go to": PLACES.map(({ href, ...place }) => ({ ...place, onSelect: () => router.push(href) })),
    View: [
      {
        label: byDay ? "Group by workspace" : "Group by day",
        icon: FolderTree,
        onSelect: () => prefer({ group: byDay ? "workspace" : "day" }),
      },
      {
        label: showsSubagents ? "Hide subagents" : "Show subagents",
        icon: Network,
        onSelect: () => prefer({ subagents: showsSubagents ? "hidden" : "shown" }),
      },
      ...THEMES.filter(({ theme }) => theme !== preferences.theme).map(({ theme, label, icon }) => ({
        label: `${label} theme`,
        icon,
        onSelect: () => prefer({ theme }),
      })),
      { label: "Keyboard shortcuts", icon: Keyboard, shortcut: APP_SHORTCUTS.help, onSelect: showShortcuts },
    ],
  };

  return Object.entries(groups).flatMap(([heading, items]) => {
    const named = items.filter((item) => !item.refused && isNamedBy(query, item.label));
    return named.length > 0 ? [[heading, named]] : [];
  });
}
