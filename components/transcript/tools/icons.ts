import { FilePen, FileText, Globe, ListChecks, type LucideIcon, Search, SquareTerminal, Wrench } from "lucide-react";
import type { ToolUse } from "@/lib/model/tool-use";

const BY_KIND = { shell: SquareTerminal, edit: FilePen, plan: ListChecks };

/** For tools that need no view of their own. The first that fits wins. */
const BY_NAME: [RegExp, LucideIcon][] = [
  [/web|fetch|browser/i, Globe],
  [/search|grep|glob/i, Search],
  [/(^|_)(read|view)|file/i, FileText],
];

export function iconOf(tool: string, { kind }: ToolUse): LucideIcon {
  if (kind !== "other") return BY_KIND[kind];
  return BY_NAME.find(([name]) => name.test(tool))?.[1] ?? Wrench;
}
