import { useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { ListFilter, MessageSquare, Search } from "lucide-react";
import { type ComponentProps, type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { withParams } from "@/components/api/http";
import { sessionPath } from "@/components/api/paths";
import { useRouter } from "@/components/api/router";
import { sessionListQuery } from "@/components/api/session-queries";
import { originOf } from "@/components/shell/session-origin";
import { Button } from "@/components/ui/button";
import { Modal } from "@/components/ui/dialog";
import { Keys } from "@/components/ui/keys";
import { Spinner } from "@/components/ui/loading";
import type { MenuItem } from "@/components/ui/menu";
import { matchesKeys } from "@/components/ui/shortcut";
import { LIMITS } from "@/lib/model/limits";
import { Hit, IncompleteNote, pathOf } from "./hit";
import { usePaletteCommands } from "./palette-commands";
import { useSearch, useSettled } from "./search-query";

const LABEL = "Search and commands";
const MOST_HITS = 8;
const MOST_RECENT = 5;

interface PaletteProps {
  onClose: () => void;
  onShowShortcuts: () => void;
}

/** One row: a session, a hit or a command. */
interface Choice {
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

function useSections(q: string, showShortcuts: () => void) {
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

export function Palette({ onClose, onShowShortcuts }: PaletteProps) {
  const [query, setQuery] = useState("");
  const q = query.trim();
  const { sections, search, isBehind } = useSections(q, onShowShortcuts);
  const choices = sections.flatMap(([, rows]) => rows);

  // The first row is selected whenever another comes first.
  const first = choices[0];
  const [moved, setMoved] = useState<{ from?: string; to: string }>();
  const selected = (moved?.from === first?.value && choices.find(({ value }) => value === moved?.to)) || first;

  function choose(choice: Choice | undefined) {
    onClose();
    choice?.run();
  }

  // A quick Enter waits for the results of what was typed, rather than opening those of half of it.
  const [isEnterHeld, setEnterHeld] = useState(false);
  const chooseFirst = useEffectEvent(() => choose(first));
  useEffect(() => {
    if (isEnterHeld && !isBehind) chooseFirst();
  }, [isEnterHeld, isBehind]);

  function onKeyDown(event: KeyboardEvent) {
    if (matchesKeys("mod+k", event)) {
      event.preventDefault();
      onClose();
    } else if (event.key === "Enter" && isBehind && !event.nativeEvent.isComposing) {
      event.preventDefault();
      setEnterHeld(true);
    }
  }

  return (
    <Modal label={LABEL} onClose={onClose} className="max-w-2xl">
      <Command
        loop
        label={LABEL}
        shouldFilter={false}
        vimBindings={false}
        value={selected?.value ?? ""}
        onValueChange={(to) => setMoved({ from: first?.value, to })}
        onKeyDown={onKeyDown}
        className="flex min-h-0 flex-col outline-none"
      >
        <div className="flex shrink-0 items-center gap-3 border-b px-4">
          <Search className="text-faint" />
          <Command.Input
            data-autofocus
            placeholder="Search every message, or type a command"
            maxLength={LIMITS.queryChars}
            className="h-12 min-w-0 flex-1 text-base touch:text-[16px] outline-none"
            value={query}
            onValueChange={setQuery}
          />
          {search.isSearching && <Spinner label="Searching" />}
          <Button variant="ghost" className="not-touch:hidden -mr-3" onClick={onClose}>
            Cancel
          </Button>
        </div>

        <Command.List className="max-h-120 min-h-0 scroll-py-2 overflow-y-auto p-1.5">
          {sections.map(([heading, rows]) => (
            <Command.Group key={heading} value={heading} heading={<GroupHeading>{heading}</GroupHeading>}>
              {rows.map((choice) => (
                <Command.Item
                  key={choice.value}
                  value={choice.value}
                  className="flex min-h-8.5 touch:min-h-11 cursor-pointer items-center gap-2.5 rounded-md px-2.5 py-1.5 aria-selected:bg-hover"
                  onSelect={() => choose(choice)}
                >
                  {choice.content}
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>

        <div role="status" className="shrink-0 border-t px-4 py-2.5 text-muted text-xs empty:hidden">
          {q && <Outcome search={search} isBehind={isBehind} />}
        </div>
      </Command>
    </Modal>
  );
}

function GroupHeading(props: ComponentProps<"p">) {
  return <p className="px-2.5 pt-2 pb-1 font-medium text-faint text-xs" {...props} />;
}

function Outcome({ search, isBehind }: { search: ReturnType<typeof useSearch>; isBehind: boolean }) {
  if (search.error) return <span className="text-danger">{search.error.message}</span>;
  if (search.incomplete) return <IncompleteNote />;
  return search.hits.length === 0 && !search.isSearching && !isBehind && "No session has these words.";
}
