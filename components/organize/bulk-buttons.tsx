import { Archive, ArchiveRestore, type LucideIcon, Pin, PinOff, Tag, Trash2 } from "lucide-react";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Input } from "@/components/ui/field";
import { formatCount } from "@/components/ui/format";
import { Spinner } from "@/components/ui/loading";
import { LIMITS } from "@/lib/model/limits";
import type { BulkAction, Weight } from "@/lib/model/organize";
import type { Bulk } from "./use-bulk";
import { describeWeight } from "./wording";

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

function TagDialog({ count, onTag, onClose }: { count: number; onTag: (tag: string) => void; onClose: () => void }) {
  const [draft, setDraft] = useState("");
  const tag = draft.trim().replace(/^#+/, "");

  function submit(event: SubmitEvent) {
    event.preventDefault();
    onTag(tag);
  }
  return (
    <Dialog title={`Tag ${formatCount(count, "session")}`} onClose={onClose}>
      <form onSubmit={submit}>
        <Input
          data-autofocus
          aria-label="Tag"
          placeholder="A tag to add"
          className="w-full"
          maxLength={LIMITS.tagChars}
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
        />
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={!tag}>
            Add tag
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}

const REMOVALS = {
  delete: { verb: "Delete", noun: "session", text: "They go to Trash with their subagents, and can be restored." },
  erase: {
    verb: "Erase",
    noun: "subagent",
    text: "They are removed from Threadkeep and, where it can write there, from their agent’s store. This cannot be undone.",
  },
};

interface RemovalDialogProps {
  action: keyof typeof REMOVALS;
  count: number;
  weight?: Weight;
  onConfirm: () => void;
  onClose: () => void;
}

function RemovalDialog({ action, count, weight, onConfirm, onClose }: RemovalDialogProps) {
  const { verb, noun, text } = REMOVALS[action];
  return (
    <Dialog title={`${verb} ${formatCount(count, noun)}?`} onClose={onClose}>
      {weight && <p className="mb-1 font-medium">{describeWeight(weight)}</p>}
      <p className="text-muted">{text}</p>
      <DialogActions>
        <Button data-autofocus={action === "erase" || undefined} onClick={onClose}>
          Cancel
        </Button>
        <Button data-autofocus variant="danger" onClick={onConfirm}>
          {verb}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
