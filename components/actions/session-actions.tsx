"use client";

import { useQueryClient } from "@tanstack/react-query";
import { createContext, type ReactNode, use, useMemo, useState } from "react";
import { useRouter } from "@/components/api/router";
import { lazyModule } from "@/components/ui/lazy-module";
import { usePainted } from "@/components/ui/painted";
import type { SessionActions } from "./session-dialogs";
import type { SessionTools } from "./session-tools";

const loadTools = () => import("./session-tools");
const useToolsModule = lazyModule(loadTools);

/** For a click that comes before the code does: each action waits for it. */
function standIn(load: () => Promise<SessionTools>): SessionTools {
  const actions = new Proxy({} as SessionActions, {
    get:
      (_, name: keyof SessionActions) =>
      async (...args: unknown[]) =>
        Reflect.apply((await load()).actions[name], undefined, args),
  });
  return { actions, commandsFor: () => [] };
}

const Context = createContext<SessionTools | null>(null);

export function SessionActionsProvider({ children }: { children: ReactNode }) {
  const client = useQueryClient();
  const router = useRouter();
  const [dialog, showDialog] = useState<ReactNode>(null);
  const loaded = useToolsModule(usePainted());

  const tools = useMemo(() => {
    const surroundings = { client, router, showDialog };
    return loaded?.sessionTools(surroundings) ?? standIn(async () => (await loadTools()).sessionTools(surroundings));
  }, [loaded, client, router]);

  return (
    <Context value={tools}>
      {children}
      {loaded && <loaded.OpenSessionShortcuts commandsFor={tools.commandsFor} />}
      {dialog}
    </Context>
  );
}

function useTools(): SessionTools {
  const tools = use(Context);
  if (!tools) throw new Error("Session actions need a SessionActionsProvider above them.");
  return tools;
}

/** What the user can do to a session. Each action asks what it must, reports its own failure and offers Undo. */
export function useSessionActions(): SessionActions {
  return useTools().actions;
}

/** The same as groups of menu items: for a session's menu, the palette and the keyboard alike. */
export function useSessionCommands(): SessionTools["commandsFor"] {
  return useTools().commandsFor;
}
