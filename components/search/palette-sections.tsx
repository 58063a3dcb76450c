import { useQuery } from "@tanstack/react-query";
import { ListFilter, MessageSquare } from "lucide-react";
import type { ReactNode } from "react";
import { withParams } from "@/components/api/http";
import { sessionPath } from "@/components/api/paths";
import { useRouter } from "@/components/api/router";
import { sessionListQuery } from "@/components/api/session-queries";
import { originOf } from "@/components/shell/session-origin";
import { Keys } from "@/components/ui/keys";
import type { MenuItem } from "@/components/ui/menu";
import { Hit, pathOf } from "./hit";
import { usePaletteCommands } from "./palette-commands";
import { useSearch, useSettled } from "./search-query";

const MOST_HITS = 8;
const MOST_RECENT = 5;

/** One row: a session, a hit or a command. */
export interface Choice {
  value: string;
  content: ReactNode;
  run: () => void;
}

type Section = [heading: string, choices: Choice[]];

function commandChoice(heading: string, { label, icon: Icon, detail, shortcut, onSelect }: MenuItem): Choice {
  const content = (
    <>
      {Icon && <Icon className="text-muted" />}
      <span className="truncate">{label}</span>
      <span className="flex-1 truncate text-faint text-xs">{detail}</span>
      {shortcut && <Keys shortcut={shortcut} />}
    </>
  );
  return { value: `${heading}:${label}`, content, run: onSelect };
}

/** What the palette offers for what has been typed. */
export function useSections(q: string, showShortcuts: () => void) {
  const router = useRouter();
  const searched = useSettled(q);
  const search = useSearch({ q: searched, limit: MOST_HITS }, MOST_HITS);
  const recent = useQuery(sessionListQuery({ limit: MOST_RECENT, subagents: false, automated: false }));
  const commands = usePaletteCommands(q, showShortcuts).map(
    ([heading, items]): Section => [heading, items.map((item) => commandChoice(heading, item))],
  );

  const recentChoices = (recent.data?.sessions ?? []).map((session) =>
    commandChoice(session.session_id, {
      label: session.title,
      icon: MessageSquare,
      detail: originOf(session),
      onSelect: () => router.push(sessionPath(session.session_id)),
    }),
  );
  const hitChoices = search.hits.map((hit) => ({
    value: hit.session_id,
    content: <Hit hit={hit} />,
    run: () => router.push(pathOf(hit, searched)),
  }));
  const allResults = commandChoice("Search", {
    label: "All results, with filters",
    icon: ListFilter,
    onSelect: () => router.push(withParams("/search", { q })),
  });

  const sections: Section[] = q
    ? [...commands, ["Sessions", [...hitChoices, allResults]]]
    : [["Recent", recentChoices], ...commands];
  const isBehind = q !== searched || search.isOutdated || (search.isSearching && hitChoices.length === 0);
  return {
    sections: sections.filter(([, choices]) => choices.length > 0),
    search,
    /** The first row is not yet the answer to what has been typed. */
    isBehind: q ? isBehind && commands.length === 0 : recent.isPending,
  };
}
