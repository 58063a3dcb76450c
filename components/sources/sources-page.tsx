"use client";

import { Plus, RefreshCw } from "lucide-react";
import { useState } from "react";
import { postJson } from "@/components/api/http";
import { useStatus } from "@/components/live/live-provider";
import { Page, PageList, PageSection } from "@/components/shell/page";
import { Button } from "@/components/ui/button";
import { formatCount } from "@/components/ui/format";
import { IconButton } from "@/components/ui/icon-button";
import { toast, toastFailure } from "@/components/ui/toast";
import type { SourceStatus } from "@/lib/model/status";
import { AddDialog } from "./add-dialog";
import { SourceRow } from "./source-row";

function scan() {
  postJson("/api/sources/scan", {}).then(
    () => toast({ title: "Scanning every folder again" }),
    (error) => toastFailure("Could not scan", error),
  );
}

export function SourcesPage() {
  const { sources } = useStatus();
  const [adding, setAdding] = useState(false);
  const actions = (
    <>
      <IconButton icon={RefreshCw} label="Scan again" onClick={scan} />
      <Button size="sm" onClick={() => setAdding(true)}>
        <Plus className="size-3.5" /> Add folder
      </Button>
    </>
  );

  return (
    <Page title="Sources" actions={actions}>
      <p className="max-w-2xl text-pretty text-muted">
        Threadkeep reads each agent's history where it lies. Add another machine's synced folder, a backup or a server's
        folder. Switching a folder off or removing it changes none of its files, and keeps your pins, titles and tags.
      </p>
      <Group title="Usual folders" sources={sources.filter((source) => source.origin === "default")} />
      <Group title="Added folders" sources={sources.filter((source) => source.origin === "added")} />
      {adding && <AddDialog sources={sources} onClose={() => setAdding(false)} />}
    </Page>
  );
}

function Group({ title, sources }: { title: string; sources: SourceStatus[] }) {
  if (sources.length === 0) return null;
  const total = sources.reduce((sum, source) => sum + source.session_count, 0);
  return (
    <PageSection title={title} aside={formatCount(total, "session")}>
      <PageList>
        {sources.map((source) => (
          <SourceRow key={source.name} source={source} />
        ))}
      </PageList>
    </PageSection>
  );
}
