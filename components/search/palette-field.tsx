import { Search } from "lucide-react";
import type { ReactNode } from "react";
import { LIMITS } from "@/lib/model/limits";

export const PALETTE_INPUT = {
  "aria-label": "Search and commands",
  placeholder: "Search every message, or type a command",
  maxLength: LIMITS.queryChars,
  className: "h-12 min-w-0 flex-1 text-base touch:text-[16px] outline-none",
};

export function PaletteField({ children }: { children: ReactNode }) {
  return (
    <div className="flex shrink-0 items-center gap-3 border-b px-4">
      <Search className="text-faint" />
      {children}
    </div>
  );
}
