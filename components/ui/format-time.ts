/** Times in the reader's zone and conventions. All take Unix seconds. */

const DAY_MS = 86_400_000;

function formatter(options: Intl.DateTimeFormatOptions): (seconds: number) => string {
  let format: Intl.DateTimeFormat | undefined;
  return (seconds) => {
    const date = new Date(seconds * 1000);
    format ??= new Intl.DateTimeFormat(undefined, options);
    return Number.isNaN(date.getTime()) ? "—" : format.format(date);
  };
}

export const formatClock = formatter({ hour: "numeric", minute: "2-digit" });
export const formatDateTime = formatter({ dateStyle: "medium", timeStyle: "short" });
const weekday = formatter({ weekday: "long" });
const dayOfYear = formatter({ month: "short", day: "numeric" });
const fullDate = formatter({ dateStyle: "medium" });

/** Calendar days, so 23:59 is one day before 00:01. Rounded because a day can have 23 or 25 hours. */
export function daysAgo(seconds: number, now = Date.now()): number {
  const midnight = (ms: number) => new Date(ms).setHours(0, 0, 0, 0);
  return Math.round((midnight(now) - midnight(seconds * 1000)) / DAY_MS);
}

function formatDate(seconds: number, now: number): string {
  const isThisYear = new Date(seconds * 1000).getFullYear() === new Date(now).getFullYear();
  return isThisYear ? dayOfYear(seconds) : fullDate(seconds);
}

/** "Today", "Yesterday", "Monday", "Mar 4", "Mar 4, 2024". */
export function formatDay(seconds: number, now = Date.now()): string {
  const days = daysAgo(seconds, now);
  if (days === 0) return "Today";
  if (days === 1) return "Yesterday";
  return days > 1 && days < 7 ? weekday(seconds) : formatDate(seconds, now);
}

/** As a mail client has it: the clock for today, the date for any other day. */
export function formatWhen(seconds: number, now = Date.now()): string {
  return daysAgo(seconds, now) === 0 ? formatClock(seconds) : formatDate(seconds, now);
}
