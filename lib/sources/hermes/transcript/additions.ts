/** Tells a person's words from what Hermes and hermes-webui put around them or in their place. */
import type { Attachment, NoticeKind } from "@/lib/model/message";

const WORKSPACE_LINE = /^\s*\[Workspace(?:::v1)?: [^\n]*\][ \t]*(?:\r?\n|$)/;
const ATTACHED = "[Attached files: ";

const SUMMARY = /^\s*\[CONTEXT (?:COMPACTION|SUMMARY\]:)/;
const SUMMARY_END = /^--- END OF CONTEXT SUMMARY.*$/m;
const PRIOR_END = /^\[END OF PRIOR CONTEXT.*$/m;
const PRIOR_START = /^\[PRIOR CONTEXT.*$/m;

const EVENT = /^\[(?:ASYNC DELEGATION|(?:IMPORTANT|SYSTEM): Background process)/;
const INJECTED = /^\[(?:SYSTEM: |System(?: note)?: |IMPORTANT: |Your active task list )/;
/** Notes that are put in front of a real prompt, rather than sent alone. */
const PREAMBLE = /^\[(?:System note: |(?:IMPORTANT|SYSTEM): You are running as a scheduled)/;

export interface Passage {
  text: string;
  notice?: NoticeKind;
}

export function withoutWorkspaceLine(text: string): string {
  return text.replace(WORKSPACE_LINE, "");
}

export function splitAttachments(text: string): { text: string; attachments: Attachment[] } {
  const start = text.endsWith("]") ? text.lastIndexOf(`\n${ATTACHED}`) : -1;
  const list = text.slice(start + 1 + ATTACHED.length, -1);
  if (start === -1 || list.includes("\n")) return { text, attachments: [] };
  const attachments = list.split(", ").map((path) => ({ name: path.split(/[/\\]/).at(-1) ?? path }));
  return { text: text.slice(0, start).trimEnd(), attachments };
}

function said(text: string): Passage[] {
  return text.trim() ? [{ text: text.trim() }] : [];
}

/** A summary can share its row with real text, before it or after. Undefined if this is no summary. */
export function summaryPassages(text: string, isFlagged: boolean): Passage[] | undefined {
  const prior = text.includes("[END OF PRIOR CONTEXT") ? PRIOR_END.exec(text) : null;
  const rest = prior ? text.slice(prior.index + prior[0].length).trimStart() : text;
  if (!isFlagged && !SUMMARY.test(rest)) return undefined;

  const end = SUMMARY_END.exec(rest);
  const length = end ? end.index + end[0].length : rest.length;
  return [
    ...said(text.slice(0, prior?.index ?? 0).replace(PRIOR_START, "")),
    { text: rest.slice(0, length), notice: "summary" },
    ...said(rest.slice(length)),
  ];
}

export function userPassages(text: string): Passage[] {
  if (EVENT.test(text)) return [{ text, notice: "event" }];
  if (!INJECTED.test(text)) return [{ text }];
  const end = PREAMBLE.test(text) ? text.indexOf("]\n\n") + 1 : 0;
  if (end === 0) return [{ text, notice: "injected" }];
  return [{ text: text.slice(0, end), notice: "injected" }, ...said(text.slice(end))];
}
