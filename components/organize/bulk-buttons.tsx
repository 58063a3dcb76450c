import { Archive, ArchiveRestore, type LucideIcon, Pin, PinOff, Tag, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Spinner } from "@/components/ui/loading";
import type { BulkAction, Weight } from "@/lib/model/organize";
import { RemovalDialog, TagDialog } from "./bulk-dialogs";
import type { Bulk } from "./use-bulk";

interface BulkButtonsProps {
  ids: string[];
  weight?: Weight;
  bulk: Bulk;
  allPinned?: boolean;
  allArchived?: boolean;
  /** They are subagents whose parent is gone, which can only be erased. */
  areOrphans?: boolean;
}

export function BulkButtons({ ids, weight, bulk, allPinned, allArchived, areOrphans }: BulkButtonsProps) {
  const [dialog, setDialog] = useState<ReactNode>(null);
  const onClose = () => setDialog(null);

  // A dialog acts on the sessions that it named, whatever has come to fit the rule since.
  function run(action: BulkAction, tag?: string) {
    onClose();
    void bulk.run({ action, tag, session_ids: ids });
  }
  const askForTag = () =>
    setDialog(<TagDialog count={ids.length} onTag={(tag) => run("tag", tag)} onClose={onClose} />);
  const askToRemove = (action: "delete" | "erase") =>
    setDialog(
      <RemovalDialog
        action={action}
        count={ids.length}
        weight={weight}
        onConfirm={() => run(action)}
        onClose={onClose}
      />,
    );

  const button = (action: BulkAction, label: string, Icon: LucideIcon, onClick = () => run(action)) => (
    <Button size="sm" disabled={ids.length === 0 || bulk.running !== undefined} onClick={onClick}>
      {bulk.running === action ? <Spinner label="Working" className="size-3.5" /> : <Icon className="size-3.5" />}
      {label}
    </Button>
  );

  return (
    <>
      {areOrphans ? (
        button("erase", "Erase…", Trash2, () => askToRemove("erase"))
      ) : (
        <>
          {allPinned ? button("unpin", "Unpin", PinOff) : button("pin", "Pin", Pin)}
          {allArchived ? button("unarchive", "Unarchive", ArchiveRestore) : button("archive", "Archive", Archive)}
          {button("tag", "Tag…", Tag, askForTag)}
          {button("delete", "Delete…", Trash2, () => askToRemove("delete"))}
        </>
      )}
      {dialog}
    </>
  );
}
