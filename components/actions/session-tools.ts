/** The way into all that acts on a session. None of it is in the first download. */
import type { QueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Router } from "@/components/api/router";
import { sessionChanges } from "./session-changes";
import { sessionCommands } from "./session-commands";
import { withDialogs } from "./session-dialogs";

export { OpenSessionShortcuts } from "./open-session-shortcuts";

interface Surroundings {
  client: QueryClient;
  router: Router;
  showDialog: (dialog: ReactNode) => void;
}

export function sessionTools({ client, router, showDialog }: Surroundings) {
  const actions = withDialogs(sessionChanges(client, router), showDialog);
  return { actions, commandsFor: sessionCommands(actions, client) };
}

export type SessionTools = ReturnType<typeof sessionTools>;
