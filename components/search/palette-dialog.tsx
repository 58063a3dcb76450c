import { lazy, Suspense, useState } from "react";
import { Modal } from "@/components/ui/dialog";
import { PALETTE_INPUT, PaletteField } from "./palette-field";

const Palette = lazy(() => import("./palette"));

/** Opens at once, with a plain field that takes what is typed while the palette's code is on its way. */
export function PaletteDialog(props: { onClose: () => void; onShowShortcuts: () => void }) {
  const [query, setQuery] = useState("");
  return (
    <Modal label="Search and commands" onClose={props.onClose} className="max-w-2xl">
      <Suspense
        fallback={
          <PaletteField>
            <input data-autofocus {...PALETTE_INPUT} value={query} onChange={(event) => setQuery(event.target.value)} />
          </PaletteField>
        }
      >
        <Palette query={query} onQueryChange={setQuery} {...props} />
      </Suspense>
    </Modal>
  );
}
