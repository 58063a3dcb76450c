import clsx from "clsx";
import { LoaderCircle } from "lucide-react";

export function Spinner({ label = "Loading", className }: { label?: string; className?: string }) {
  return <LoaderCircle role="img" aria-label={label} className={clsx("animate-spin text-faint", className)} />;
}

/** Holds the place of something that is on its way. Give it a size. */
export function Skeleton({ className }: { className?: string }) {
  return <div aria-hidden className={clsx("animate-pulse rounded bg-hover", className)} />;
}
