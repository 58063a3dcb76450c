/** What a cut leaves behind, so that it can be undone or erased. */
import { z } from "zod";
import type { CutRecord } from "../../writer";

const sidecarUndo = z.object({
  id: z.string(),
  path: z.string(),
  /** The items that were taken off each list. */
  tails: z.record(z.string(), z.array(z.string())),
  /** The text of each value that was replaced, before and after. */
  fields: z.record(z.string(), z.object({ before: z.string().optional(), after: z.string().optional() })),
  /** Set if the cut made this sidecar and it holds nothing else of value, so that undo can remove it: a hash of it. */
  made: z.string().optional(),
});
export type SidecarUndo = z.output<typeof sidecarUndo>;

const undo = z.object({
  sidecars: z.array(sidecarUndo),
  /** Keys that the cut took over from hermes-webui's watermark. Their messages are no part of its piece. */
  inherited: z.array(z.string()),
  /** Keys of the removed messages that only the database had. */
  onlyInRows: z.array(z.string()),
});

export const undoOf = (record: CutRecord) => undo.parse(record.undo);

// These two can repeat messages that were kept, so they are files in a sidecar's form, which a later erase can purge.
export const stashedBackup = (stash: string, id: string) => `${stash}.${id}.bak`;
export const stashedContext = (stash: string, id: string) => `${stash}.${id}.context`;
