import type { ReactNode } from "react";

export function TitleBar({ children }: { children: ReactNode }) {
  return <div className="flex h-12 touch:h-13 shrink-0 items-center gap-1 border-b px-2">{children}</div>;
}
