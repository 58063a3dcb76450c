"use client";

import { formatDateTime, formatWhen } from "./format-time";
import { useHydrated } from "./hydrated";

interface TimeProps {
  /** Unix seconds. */
  at: number;
  format?: (seconds: number) => string;
  className?: string;
}

/** The server's zone may not be the reader's, so the browser writes the text again once it has taken over. */
export function Time({ at, format = formatWhen, className }: TimeProps) {
  const hydrated = useHydrated();
  return (
    <time key={String(hydrated)} title={formatDateTime(at)} className={className} suppressHydrationWarning>
      {format(at)}
    </time>
  );
}
