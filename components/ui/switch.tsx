import clsx from "clsx";
import type { ComponentProps } from "react";

interface SwitchProps extends Omit<ComponentProps<"button">, "children" | "className" | "onClick"> {
  checked: boolean;
  onCheckedChange: (checked: boolean) => void;
}

/** For a setting that applies at once. */
export function Switch({ checked, onCheckedChange, ...props }: SwitchProps) {
  return (
    <button
      type="button"
      role="switch"
      aria-checked={checked}
      className="flex h-8 touch:h-11 w-9 touch:w-11 shrink-0 items-center justify-center rounded-md disabled:opacity-50"
      onClick={() => onCheckedChange(!checked)}
      {...props}
    >
      <span
        className={clsx("flex h-4.5 w-8 rounded-full p-0.5 transition-colors", checked ? "bg-accent" : "bg-faint/60")}
      >
        <span
          className={clsx(
            "size-3.5 rounded-full bg-raised shadow-xs transition-transform",
            checked && "translate-x-3.5",
          )}
        />
      </span>
    </button>
  );
}
