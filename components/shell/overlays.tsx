import { createContext, lazy, type ReactNode, Suspense, use, useState } from "react";
import { PaletteDialog } from "@/components/search/palette-dialog";
import { useShortcut } from "@/components/ui/shortcut";
import { APP_SHORTCUTS } from "./shortcuts";

const ShortcutsDialog = lazy(() => import("./shortcuts-dialog"));

type Overlay = "palette" | "shortcuts";

const Context = createContext<(overlay: Overlay) => void>(() => {});

export function useShowOverlay() {
  return use(Context);
}

/** The dialogs that can be opened from any page. */
export function Overlays({ children }: { children: ReactNode }) {
  const [overlay, setOverlay] = useState<Overlay>();
  const close = () => setOverlay(undefined);
  useShortcut(APP_SHORTCUTS.palette, () => setOverlay("palette"));
  useShortcut(APP_SHORTCUTS.help, () => setOverlay("shortcuts"));

  return (
    <Context value={setOverlay}>
      {children}
      {overlay === "palette" && <PaletteDialog onClose={close} onShowShortcuts={() => setOverlay("shortcuts")} />}
      <Suspense>{overlay === "shortcuts" && <ShortcutsDialog onClose={close} />}</Suspense>
    </Context>
  );
}
