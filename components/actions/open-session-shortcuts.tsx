import { useOpenSession } from "@/components/api/open-session";
import type { MenuItem } from "@/components/ui/menu";
import { type Shortcut, useShortcut } from "@/components/ui/shortcut";
import { toast } from "@/components/ui/toast";
import type { SessionSummary } from "@/lib/model/session";
import { useEdited } from "./pending-edits";
import type { CommandsFor } from "./session-commands";

/** Binds the keys that the open session's menu names. */
export function OpenSessionShortcuts({ commandsFor }: { commandsFor: CommandsFor }) {
  const { session } = useOpenSession();
  return session && <Bindings session={session} commandsFor={commandsFor} />;
}

function Bindings({ session, commandsFor }: { session: SessionSummary; commandsFor: CommandsFor }) {
  return commandsFor(useEdited(session))
    .flat()
    .map((item) => item.shortcut && <Binding key={item.shortcut.label} shortcut={item.shortcut} item={item} />);
}

function Binding({ shortcut, item }: { shortcut: Shortcut; item: MenuItem }) {
  useShortcut(shortcut, (event) => {
    if (event.repeat) return;
    if (item.refused) toast({ title: item.refused });
    else item.onSelect();
  });
  return null;
}
