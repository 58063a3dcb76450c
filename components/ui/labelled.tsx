import { cloneElement, type ReactElement, useId } from "react";

interface LabelledProps {
  label: string;
  hint?: string;
  children: ReactElement<{ id?: string; "aria-describedby"?: string }>;
}

/** One control, under its name. */
export function Labelled({ label, hint, children }: LabelledProps) {
  const id = useId();
  const hintId = hint && `${id}-hint`;
  return (
    <div className="flex min-w-0 flex-1 flex-col gap-1">
      <label htmlFor={id} className="font-medium text-muted text-xs">
        {label}
      </label>
      {cloneElement(children, { id, "aria-describedby": hintId })}
      {hint && (
        <p id={hintId} className="wrap-anywhere text-faint text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}
