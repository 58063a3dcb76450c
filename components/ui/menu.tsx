"use client";

import type { LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactNode, useRef, useState } from "react";
import { lazyModule } from "./lazy-module";
import type { Shortcut } from "./shortcut";

const usePopupModule = lazyModule(() => import("./menu-popup"));

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  onSelect: () => void;
  /** Why it cannot be chosen. The menu shows this. */
  refused?: string;
  /** Makes it a checkbox. */
  checked?: boolean;
  danger?: boolean;
  /** Quiet text at the end of the row, such as a count. */
  detail?: string;
  shortcut?: Shortcut;
}

export interface Submenu {
  label: string;
  icon?: LucideIcon;
  detail?: string;
  items: MenuItem[];
}

/** Groups of entries, drawn with a line between them. */
export type MenuGroups = (MenuItem | Submenu)[][];

export interface MenuProps {
  label: string;
  /** A function is called only while the menu is open. */
  groups: MenuGroups | (() => MenuGroups);
  align?: "start" | "end";
  /** Draws the button, which must take these props. */
  children: (trigger: ComponentProps<"button">) => ReactNode;
}

/** A button with a menu. Only the button is in the first download. */
export function Menu({ label, groups, align = "end", children }: MenuProps) {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const MenuPopup = usePopupModule(open)?.MenuPopup;

  return (
    <span className="relative inline-flex shrink-0">
      {children({ ref: button, "aria-haspopup": "menu", "aria-expanded": open, onClick: () => setOpen(!open) })}
      {open && MenuPopup && (
        <MenuPopup
          label={label}
          groups={typeof groups === "function" ? groups() : groups}
          align={align}
          button={button.current}
          onClose={() => setOpen(false)}
        />
      )}
    </span>
  );
}
