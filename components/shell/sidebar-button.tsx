"use client";

import { PanelLeft } from "lucide-react";
import { createContext, use } from "react";
import { IconButton } from "@/components/ui/icon-button";

export const DrawerContext = createContext<(open: boolean) => void>(() => {});

/** Opens the drawer on a phone, and is not drawn where the sidebar is always there. Every page header starts with it. */
export function SidebarButton() {
  const setOpen = use(DrawerContext);
  return <IconButton icon={PanelLeft} label="Open sidebar" className="md:hidden" onClick={() => setOpen(true)} />;
}
