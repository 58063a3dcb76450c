import clsx from "clsx";
import type { ComponentProps } from "react";

/** 16 px text on a phone, below which iOS zooms in on focus. */
const FIELD =
  "h-8 min-w-0 rounded-md border bg-raised px-2.5 text-ink touch:h-11 touch:text-[16px] disabled:opacity-50";

export function Input({ className, ...props }: ComponentProps<"input">) {
  return <input className={clsx(FIELD, className)} {...props} />;
}

export function Select({ className, ...props }: ComponentProps<"select">) {
  return <select className={clsx(FIELD, "with-chevron truncate pr-7", className)} {...props} />;
}
