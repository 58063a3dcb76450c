import { useState } from "react";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Input } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { formatCount } from "@/components/ui/format";
import { LIMITS } from "@/lib/model/limits";
import type { Weight } from "@/lib/model/organize";
import { describeWeight } from "./wording";

interface TagDialogProps {
  count: number;
  onTag: (tag: string) => void;
  onClose: () => void;
}

export function TagDialog({ count, onTag, onClose }: TagDialogProps) {
  const [draft, setDraft] = useState("");
  const tag = draft.trim().replace(/^#+/, "");

  return (
    <FormDialog
      title={`Tag ${formatCount(count, "session")}`}
      verb="Add tag"
      canSubmit={tag !== ""}
      onSubmit={() => onTag(tag)}
      onClose={onClose}
    >
      <Input
        data-autofocus
        aria-label="Tag"
        placeholder="A tag to add"
        className="w-full"
        maxLength={LIMITS.tagChars}
        value={draft}
        onChange={(event) => setDraft(event.target.value)}
      />
    </FormDialog>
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

export function RemovalDialog({ action, count, weight, ...answers }: RemovalDialogProps) {
  const { verb, noun, text } = REMOVALS[action];
  return (
    <ConfirmDialog title={`${verb} ${formatCount(count, noun)}?`} verb={verb} isFinal={action === "erase"} {...answers}>
      {weight && <p className="mb-1 font-medium">{describeWeight(weight)}</p>}
      <p className="text-muted">{text}</p>
    </ConfirmDialog>
  );
}
