import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  /** `h1` where this is all that the page has. */
  heading?: "h1" | "h2";
  /** What is so, and what to do about it. */
  children?: ReactNode;
  actions?: ReactNode;
}

export function EmptyState({ icon: Icon, title, heading: Heading = "h2", children, actions }: EmptyStateProps) {
  return (
    <div className="m-auto flex max-w-md flex-col items-center px-6 py-12 text-center">
      <div className="mb-4 flex size-10 items-center justify-center rounded-xl border bg-raised text-muted shadow-xs">
        <Icon className="size-5" />
      </div>
      <Heading className="font-semibold text-base">{title}</Heading>
      {children && <div className="wrap-anywhere mt-1 text-pretty text-muted">{children}</div>}
      {actions && <div className="mt-5 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}
