/** A session's secrets are masked in its own transcript, and in those of its subagents. */
import type { Mask } from "@/lib/library/mask";
import { maskOf, type Owner, sessionOwner, type Vault } from "@/lib/library/vault";
import { idsOf } from "@/lib/sources/mounts";
import type { SessionFacts } from "@/lib/sources/source";
import type { Catalog } from "./database";
import { ancestorsOf, rowById } from "./session-rows";

interface Masking {
  mask: Mask;
  /** Changes when the mask does. Empty if there is nothing to mask. */
  stamp: string;
}

const NO_MASKING: Masking = { mask: maskOf([]), stamp: "" };

function ownerFor(catalog: Catalog, facts: SessionFacts): Owner {
  const parent = facts.kind === "subagent" && facts.parent?.id ? rowById(catalog, facts.parent.id) : undefined;
  const above = parent ? [parent, ...ancestorsOf(catalog, parent)].map((row) => row.facts) : [];
  return sessionOwner([facts, ...above].flatMap(idsOf));
}

export function maskingOf(catalog: Catalog, vault: Vault, facts: SessionFacts | undefined): Masking {
  if (!facts || !vault.hasSessionSecrets) return NO_MASKING;
  const owner = ownerFor(catalog, facts);
  return { mask: maskOf(vault.readable(owner)), stamp: vault.stamp(owner) };
}

/** The facts that a person or a model wrote. */
export function maskedFacts(mask: Mask, facts: SessionFacts): SessionFacts {
  const { title, pending } = facts;
  return mask.finds([title, pending]) ? { ...facts, ...mask.all({ title, pending }) } : facts;
}
