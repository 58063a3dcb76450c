import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

interface IconButtonProps extends Omit<ComponentProps<"button">, "children"> {
  icon: LucideIcon;
  /** Its accessible name and its tooltip. */
  label: string;
  size?: "sm" | "md";
}

export function IconButton({ icon: Icon, label, size = "md", className, ...props }: IconButtonProps) {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={clsx(
        "inline-flex shrink-0 items-center justify-center rounded-md text-muted touch:size-11",
        "hover:bg-ink/8 hover:text-ink disabled:pointer-events-none disabled:opacity-40",
        "aria-expanded:bg-ink/8 aria-pressed:bg-accent-soft aria-pressed:text-accent",
        size === "sm" ? "size-6" : "size-8",
        className,
      )}
      {...props}
    >
      <Icon className={clsx(size === "sm" && "size-3.5 touch:size-4")} />
    </button>
  );
}
