import clsx from "clsx";
import type { ReactNode } from "react";

interface CheckboxProps {
  checked: boolean;
  onChange: (checked: boolean) => void;
  disabled?: boolean;
  className?: string;
  children: ReactNode;
}

export function Checkbox({ onChange, className, children, ...props }: CheckboxProps) {
  return (
    <label className={clsx("flex min-h-8 touch:min-h-11 w-fit cursor-pointer items-center gap-2", className)}>
      <input
        type="checkbox"
        className="size-3.5 touch:size-4.5 shrink-0 cursor-pointer"
        onChange={(event) => onChange(event.target.checked)}
        {...props}
      />
      <span>{children}</span>
    </label>
  );
}
