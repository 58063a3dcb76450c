"use client";

import { Upload } from "lucide-react";
import { type ChangeEvent, useRef } from "react";
import { PageSection } from "@/components/shell/page";
import { Button } from "@/components/ui/button";
import { Spinner } from "@/components/ui/loading";
import { useImport } from "./use-import";

export function ImportSection() {
  const picker = useRef<HTMLInputElement>(null);
  const { importFiles, isImporting } = useImport();

  function onPick({ target }: ChangeEvent<HTMLInputElement>) {
    importFiles([...(target.files ?? [])]);
    // Or picking the same file again would be no change.
    target.value = "";
  }

  return (
    <PageSection title="Import">
      <div className="flex flex-wrap items-center gap-3 rounded-lg border border-dashed p-3">
        <p className="flex-1 basis-64 text-muted">
          Choose JSON exports of Threadkeep or hermes-webui, or drop them on any page.
        </p>
        <Button disabled={isImporting} onClick={() => picker.current?.click()}>
          {isImporting ? <Spinner label="Importing" className="size-3.5" /> : <Upload className="size-3.5" />}
          Choose files…
        </Button>
        <input ref={picker} hidden type="file" multiple accept=".json,application/json" onChange={onPick} />
      </div>
    </PageSection>
  );
}
