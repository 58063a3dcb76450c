import { useQuery } from "@tanstack/react-query";
import { ArrowLeft, Flame, GitFork, HardDrive, type LucideIcon, MessageSquarePlus, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useSessionActions } from "@/components/actions/session-actions";
import { TitleBar } from "@/components/shell/title-bar";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { formatCount } from "@/components/ui/format";
import { formatDateTime } from "@/components/ui/format-time";
import { IconButton } from "@/components/ui/icon-button";
import { LoadFailure } from "@/components/ui/load-failure";
import { Spinner } from "@/components/ui/loading";
import { Time } from "@/components/ui/time";
import type { TrashEntry } from "@/lib/model/trash";
import { EntryFacts } from "./entry-facts";
import { PreviewMessages } from "./preview-messages";
import { erasePlanQuery, previewQuery } from "./queries";

interface PreviewProps {
  entry: TrashEntry;
  onErase: () => void;
  onClose: () => void;
}

export function Preview({ entry, onErase, onClose }: PreviewProps) {
  const actions = useSessionActions();
  const [isRestoring, setRestoring] = useState(false);

  async function restore() {
    setRestoring(true);
    await actions.restore(entry.session_id, entry.trash_id);
    setRestoring(false);
  }

  return (
    <>
      <TitleBar>
        <IconButton icon={ArrowLeft} label="Back to Trash" className="@3xl/trash:hidden" onClick={onClose} />
        <h2 title={entry.title} className="mr-auto truncate pr-2 @3xl/trash:pl-2 font-semibold">
          {entry.title}
        </h2>
        {!entry.erasing && (
          <Button size="sm" disabled={isRestoring} onClick={restore}>
            <Undo2 className="size-3.5" /> Restore
          </Button>
        )}
        <Button size="sm" variant="ghost" className="text-danger!" onClick={onErase}>
          {entry.erasing ? "Finish erasing…" : "Erase…"}
        </Button>
      </TitleBar>
      <p className="flex flex-wrap gap-x-3 border-b px-4 py-1.5 text-faint text-xs tabular-nums leading-5">
        <EntryFacts entry={entry} />
        <span>
          {entry.kind === "piece" ? "Cut" : "Deleted"} <Time at={entry.deleted_at} format={formatDateTime} />
        </span>
      </p>
      {entry.erasing ? (
        <EmptyState icon={Flame} title="Its erase has begun">
          Part of it is gone, so it can no longer be read or restored. Finish erasing now, or Threadkeep will when it
          next starts.
        </EmptyState>
      ) : (
        <Contents entry={entry} />
      )}
    </>
  );
}

function Contents({ entry }: { entry: TrashEntry }) {
  const [offset, setOffset] = useState(0);
  const { data: page, error, refetch } = useQuery(previewQuery(entry, offset));
  const keptBy = useQuery(erasePlanQuery(entry)).data?.kept_by;

  return (
    <>
      {entry.new_message_count > 0 && (
        <Note icon={MessageSquarePlus}>
          It gained {formatCount(entry.new_message_count, "message")} while in Trash, so its agent may still be using
          it.{" "}
          <button type="button" className="text-accent underline" onClick={() => setOffset(entry.message_count)}>
            Show what is new
          </button>
        </Note>
      )}
      {page?.restores_as_fork && (
        <Note icon={GitFork}>The session has moved on since this was cut, so Restore brings it back as a fork.</Note>
      )}
      {keptBy && (
        <Note icon={HardDrive}>
          {keptBy} still has its own copy, and will after an erase: Threadkeep never writes to this store.
        </Note>
      )}
      {error && <LoadFailure title="The preview could not be loaded" error={error} onRetry={refetch} />}
      {!error && !page && <Spinner className="m-auto" />}
      {!error && page && <PreviewMessages agent={entry.agent ?? "Assistant"} page={page} onTurn={setOffset} />}
    </>
  );
}

function Note({ icon: Icon, children }: { icon: LucideIcon; children: ReactNode }) {
  return (
    <div role="note" className="flex gap-2.5 border-b bg-surface px-4 py-2 text-muted">
      <Icon className="mt-0.75 size-3.5 text-warning" />
      <p>{children}</p>
    </div>
  );
}
