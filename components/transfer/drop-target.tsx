import { Upload } from "lucide-react";
import { useEffect, useState } from "react";
import { Spinner } from "@/components/ui/loading";
import { useImport } from "./use-import";

/** Files that a part of the page has not taken for itself. */
const carriesFiles = (event: DragEvent) => !event.defaultPrevented && event.dataTransfer?.types.includes("Files");

/** Imports files that are dropped anywhere in the window. */
export function DropTarget() {
  const [isOver, setOver] = useState(false);
  const { importFiles, isImporting } = useImport();

  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    function onOver(event: DragEvent) {
      if (!carriesFiles(event)) return setOver(false);
      event.preventDefault();
      setOver(true);
    }
    function onDrop(event: DragEvent) {
      setOver(false);
      if (!carriesFiles(event)) return;
      event.preventDefault();
      importFiles([...(event.dataTransfer?.files ?? [])]);
    }
    window.addEventListener("dragover", onOver, { signal });
    window.addEventListener("dragleave", (event) => event.relatedTarget || setOver(false), { signal });
    window.addEventListener("drop", onDrop, { signal });
    return () => listening.abort();
  }, [importFiles]);

  if (!isOver && !isImporting) return null;
  return (
    <div className="pointer-events-none fixed inset-0 z-50 flex bg-scrim">
      <p
        role="status"
        className="m-auto flex items-center gap-2 rounded-xl border bg-raised px-6 py-4 font-medium shadow-float"
      >
        {isImporting ? <Spinner /> : <Upload className="text-accent" />}
        {isImporting ? "Importing…" : "Drop a JSON export to import it"}
      </p>
    </div>
  );
}
