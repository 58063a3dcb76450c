/** Where the reader is in a session. It lives in the address, so that a reload, Back and a copied link all work. */
import { useSearchParams } from "next/navigation";
import { createContext, use, useEffect, useMemo, useRef, useState } from "react";
import { sessionIdOf } from "@/components/api/paths";
import type { Target } from "@/components/transcript/scrolling";

export const MAX_PANES = 3;

interface Place {
  at?: number;
  q: string;
  panes: string[];
}

function placeIn(params: URLSearchParams): Place {
  const at = params.get("at") ?? "";
  return {
    at: /^\d+$/.test(at) ? Number(at) : undefined,
    q: params.get("q") ?? "",
    panes: [...new Set(params.getAll("pane"))].filter(Boolean).slice(0, MAX_PANES),
  };
}

export function currentPlace(): Place {
  return placeIn(new URLSearchParams(location.search));
}

/** Parameters that belong to others, such as the sidebar's filters, are kept. */
function addressOf({ at, q, panes }: Place): string {
  const url = new URL(location.href);
  for (const name of ["at", "q", "pane"]) url.searchParams.delete(name);
  if (at !== undefined) url.searchParams.set("at", String(at));
  if (q) url.searchParams.set("q", q);
  for (const pane of panes) url.searchParams.append("pane", pane);
  return url.href;
}

export interface Navigation {
  /** The session in the main column. */
  mainId: string;
  panes: string[];
  /** Where the main transcript was last sent. */
  target: Target;
  /** Where the transcript of a pane opens, when that is not its usual place. */
  paneTarget?: Target & { id: string };
  /** The words to highlight. */
  query: string;
  /** Shows a message of the main transcript, as a step that Back undoes. */
  goTo(position: number | undefined, panes?: string[]): void;
  /** Highlights words, and shows the message at `position` if there is one. */
  showMatch(query: string, position?: number): void;
  showPanes(ids: string[], position?: number): void;
  /** Notes where the reader has scrolled to. */
  restAt(position: number | undefined): void;
}

export function useAddress(mainId: string): Navigation {
  const params = useSearchParams();
  const [place, setPlace] = useState(() => placeIn(params));
  const [target, setTarget] = useState<Target>({ position: place.at });
  const [paneTarget, setPaneTarget] = useState<Navigation["paneTarget"]>();
  const writtenAt = useRef(place.at);

  // A position that was not written here came from a link, a search result or Back.
  // `params` only says when to look: it lags behind the address, so far that a quick Back can leave it unchanged.
  useEffect(() => {
    function follow() {
      if (sessionIdOf(location.pathname) !== mainId) return;
      const next = currentPlace();
      if (next.at !== writtenAt.current) setTarget({ position: next.at });
      writtenAt.current = next.at;
      setPlace((last) => (last.q === next.q && String(last.panes) === String(next.panes) ? last : next));
    }
    follow();
    window.addEventListener("popstate", follow);
    return () => window.removeEventListener("popstate", follow);
  }, [params, mainId]);

  return useMemo(() => {
    function write(method: "pushState" | "replaceState", change: Partial<Place>): Place {
      const next = { ...currentPlace(), ...change };
      const address = addressOf(next);
      writtenAt.current = next.at;
      if (address !== location.href && sessionIdOf(location.pathname) === mainId) history[method](null, "", address);
      return next;
    }

    return {
      mainId,
      panes: place.panes,
      query: place.q,
      target,
      paneTarget,
      goTo(position, panes = place.panes) {
        setPlace(write("pushState", { at: position, panes }));
        setTarget({ position });
      },
      showMatch(q, position) {
        setPlace(write("replaceState", position === undefined ? { q } : { q, at: position }));
        if (position !== undefined) setTarget({ position });
      },
      showPanes(panes, position) {
        setPlace(write("pushState", { panes }));
        setPaneTarget(panes[0] && position !== undefined ? { id: panes[0], position } : undefined);
      },
      restAt(at) {
        write("replaceState", { at });
      },
    };
  }, [mainId, place, target, paneTarget]);
}

export const NavigationContext = createContext<Navigation | undefined>(undefined);

export function useNavigation(): Navigation {
  const navigation = use(NavigationContext);
  if (!navigation) throw new Error("useNavigation needs a SessionView above it.");
  return navigation;
}
