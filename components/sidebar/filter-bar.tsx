import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import {
  Bot,
  Folder,
  FolderKanban,
  FolderTree,
  ListFilter,
  type LucideIcon,
  Network,
  Tag,
  UserRound,
  X,
} from "lucide-react";
import { facetsQuery } from "@/components/api/session-queries";
import { usePreferences } from "@/components/shell/preferences-provider";
import { workspaceChoices } from "@/components/shell/session-origin";
import { Button } from "@/components/ui/button";
import { formatCount, formatNumber } from "@/components/ui/format";
import { IconButton } from "@/components/ui/icon-button";
import { Menu, type MenuItem, type Submenu } from "@/components/ui/menu";
import type { Facet, Facets } from "@/lib/model/session";
import { FACET_FILTERS, type FacetFilter } from "./filters";
import { useFilters } from "./filters-provider";

const FACETS: Record<FacetFilter, { label: string; icon: LucideIcon; choices: (facets: Facets) => Facet[] }> = {
  source: { label: "Source", icon: Bot, choices: (facets) => facets.sources },
  profile: { label: "Profile", icon: UserRound, choices: (facets) => facets.profiles },
  workspace: { label: "Workspace", icon: Folder, choices: (facets) => workspaceChoices(facets.workspaces) },
  project: { label: "Project", icon: FolderKanban, choices: (facets) => facets.projects },
  tag: { label: "Tag", icon: Tag, choices: (facets) => facets.tags },
};

export function FilterBar() {
  const { data: facets } = useQuery(facetsQuery);
  return (
    <div className="px-2">
      <div className="flex items-center justify-between">
        <Views facets={facets} />
        <FilterMenu facets={facets} />
      </div>
      <ActiveFilters facets={facets} />
    </div>
  );
}

/** Scheduled runs and archived sessions are each a list of their own, so that they do not bury the rest. */
function Views({ facets }: { facets?: Facets }) {
  const [filters, setFilters] = useFilters();
  const views = [
    { view: undefined, label: "Sessions", count: undefined },
    { view: "automated", label: "Automated", count: facets?.automated_count ?? 0 },
    { view: "archived", label: "Archived", count: facets?.archived_count ?? 0 },
  ] as const;
  return (
    <div className="flex gap-0.5">
      {views
        .filter(({ view, count }) => count !== 0 || view === filters.view)
        .map(({ view, label, count }) => (
          <button
            key={label}
            type="button"
            aria-pressed={view === filters.view}
            title={count === undefined ? undefined : formatCount(count, "session")}
            className={clsx(
              "h-7 touch:h-11 rounded-md px-2 font-medium text-xs",
              view === filters.view ? "bg-ink/7 text-ink" : "text-faint hover:text-ink",
            )}
            onClick={() => setFilters({ ...filters, view })}
          >
            {label}
          </button>
        ))}
    </div>
  );
}

function FilterMenu({ facets }: { facets?: Facets }) {
  const [filters, setFilters] = useFilters();
  const [{ group, subagents }, prefer] = usePreferences();

  function submenuOf(name: FacetFilter): Submenu {
    const { label, icon, choices } = FACETS[name];
    const items = (facets ? choices(facets) : []).map(({ value, label, count }) => ({
      label,
      detail: formatNumber(count),
      checked: filters[name] === value,
      onSelect: () => setFilters({ ...filters, [name]: filters[name] === value ? undefined : value }),
    }));
    return { label, icon, items };
  }

  const display: MenuItem[] = [
    {
      label: "Group by workspace",
      icon: FolderTree,
      checked: group === "workspace",
      onSelect: () => prefer({ group: group === "day" ? "workspace" : "day" }),
    },
    {
      label: "Show subagents",
      icon: Network,
      checked: subagents === "shown",
      onSelect: () => prefer({ subagents: subagents === "shown" ? "hidden" : "shown" }),
    },
  ];

  return (
    <Menu
      label="Filter and group"
      align="start"
      groups={() => [FACET_FILTERS.map(submenuOf).filter(({ items }) => items.length > 0), display]}
    >
      {(trigger) => <IconButton icon={ListFilter} label="Filter and group" {...trigger} />}
    </Menu>
  );
}

function ActiveFilters({ facets }: { facets?: Facets }) {
  const [filters, setFilters] = useFilters();
  const active = FACET_FILTERS.filter((name) => filters[name]);
  if (active.length === 0) return null;
  return (
    <div className="flex flex-wrap gap-1 py-1">
      {active.map((name) => {
        const { icon: Icon, choices } = FACETS[name];
        const choice = facets && choices(facets).find(({ value }) => value === filters[name]);
        const label = choice?.label ?? filters[name];
        return (
          <Button
            key={name}
            size="sm"
            aria-label={`Remove the ${name} filter ${label}`}
            className="max-w-full"
            onClick={() => setFilters({ ...filters, [name]: undefined })}
          >
            <Icon className="size-3.5 text-accent" />
            <span className="truncate">{label}</span>
            <X className="size-3 text-muted" />
          </Button>
        );
      })}
    </div>
  );
}
