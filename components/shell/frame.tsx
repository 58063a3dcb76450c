import clsx from "clsx";
import { usePathname } from "next/navigation";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useShortcut } from "@/components/ui/shortcut";
import { DrawerContext } from "./sidebar-button";

const CLOSE_DRAWER = { keys: ["Escape"], label: "Close the sidebar" };
/** Tailwind's `md`, from which the sidebar is always there. */
const WIDE_SCREEN = "(width >= 48rem)";

interface FrameProps {
  sidebar: ReactNode;
  notices: ReactNode;
  children: ReactNode;
}

/** The sidebar beside the page, or, on a phone, in a drawer over it. */
export function Frame({ sidebar, notices, children }: FrameProps) {
  const pathname = usePathname();
  const [openAt, setOpenAt] = useState<string>();
  const drawer = useRef<HTMLElement>(null);
  const isOpen = openAt === pathname;
  if (openAt && !isOpen) setOpenAt(undefined);

  const setOpen = (open: boolean) => setOpenAt(open ? pathname : undefined);
  useShortcut(CLOSE_DRAWER, () => setOpen(false), isOpen);

  useEffect(() => {
    if (!isOpen) return;
    const opener = document.activeElement;
    drawer.current?.focus();
    const wideScreen = matchMedia(WIDE_SCREEN);
    wideScreen.onchange = () => setOpenAt(undefined);
    return () => {
      wideScreen.onchange = null;
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, [isOpen]);

  return (
    <DrawerContext value={setOpen}>
      <div className="flex h-dvh overflow-hidden">
        <a href="#main" className="fixed -top-20 left-2 z-50 rounded-md bg-raised px-3 py-2 shadow-float focus:top-2">
          Skip to content
        </a>
        <aside
          ref={drawer}
          tabIndex={-1}
          aria-label="Sidebar"
          className={clsx(
            "flex w-[min(21rem,88vw)] shrink-0 flex-col border-r bg-surface outline-none md:w-72",
            "max-md:fixed max-md:inset-y-0 max-md:z-40 max-md:duration-200",
            isOpen ? "max-md:transition-[translate]" : "max-md:invisible max-md:-translate-x-full",
          )}
        >
          {sidebar}
        </aside>
        {isOpen && <div aria-hidden className="fixed inset-0 z-30 bg-scrim" onClick={() => setOpen(false)} />}
        <div inert={isOpen} className="flex min-w-0 flex-1 flex-col">
          {notices}
          <main id="main" tabIndex={-1} className="flex min-h-0 flex-1 flex-col outline-none">
            {children}
          </main>
        </div>
      </div>
    </DrawerContext>
  );
}
