"use client";

import { Ellipsis } from "lucide-react";
import { IconButton } from "@/components/ui/icon-button";
import { Menu, type MenuItem } from "@/components/ui/menu";
import type { SessionSummary } from "@/lib/model/session";
import { useSessionActions } from "./session-actions";
import { sessionCommands } from "./session-commands";

interface SessionMenuProps {
  session: SessionSummary;
  /** Items that belong to the place where the menu is, drawn first. */
  extra?: MenuItem[];
  size?: "sm" | "md";
}

export function SessionMenu({ session, extra = [], size }: SessionMenuProps) {
  const actions = useSessionActions();
  const label = `Actions for ${session.title}`;
  return (
    <Menu label={label} groups={() => [extra, ...sessionCommands(session, actions)]}>
      {(trigger) => <IconButton icon={Ellipsis} label={label} title="Actions" size={size} {...trigger} />}
    </Menu>
  );
}
