import { useState } from "react";
import { Modal } from "@/components/ui/dialog";
import { lazyModule } from "@/components/ui/lazy-module";
import { PALETTE_INPUT, PaletteField } from "./palette-field";

const usePaletteModule = lazyModule(() => import("./palette"));

/** Opens at once, with a plain field that takes what is typed while the palette's code is on its way. */
export function PaletteDialog(props: { onClose: () => void; onShowShortcuts: () => void }) {
  const [query, setQuery] = useState("");
  const Palette = usePaletteModule()?.Palette;
  return (
    <Modal label="Search and commands" onClose={props.onClose} className="max-w-2xl">
      {Palette ? (
        <Palette query={query} onQueryChange={setQuery} {...props} />
      ) : (
        <PaletteField>
          <input data-autofocus {...PALETTE_INPUT} value={query} onChange={(event) => setQuery(event.target.value)} />
        </PaletteField>
      )}
    </Modal>
  );
}
