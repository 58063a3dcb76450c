/** Figures as the screen shows them. What is unknown is a dash, never a zero. */

type Figure = number | null | undefined;

const UNKNOWN = "—";

const grouped = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const dollars = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });

export function formatNumber(value: number): string {
  return grouped.format(value);
}

/** "1 message", "1,200 messages". */
export function formatCount(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatNumber(count)} ${count === 1 ? noun : plural}`;
}

export function formatTokens(tokens: Figure): string {
  return tokens == null ? UNKNOWN : compact.format(tokens).replace("K", "k");
}

export function formatCost(usd: Figure): string {
  if (usd == null) return UNKNOWN;
  return usd > 0 && usd < 0.005 ? "<$0.01" : dollars.format(usd);
}

export function formatBytes(bytes: Figure): string {
  if (bytes == null) return UNKNOWN;
  let size = bytes;
  for (const unit of ["B", "kB", "MB", "GB"]) {
    if (size < 999.5) return `${Number(size.toFixed(size < 10 ? 1 : 0))} ${unit}`;
    size /= 1000;
  }
  return `${size.toFixed(1)} TB`;
}

/** "0.2s", "42s", "3m 5s", "2h 10m", "3d 4h". */
export function formatDuration(seconds: Figure): string {
  if (seconds == null) return UNKNOWN;
  if (seconds > 0 && seconds < 0.05) return "<0.1s";
  if (seconds < 10) return `${Number(seconds.toFixed(1))}s`;

  const whole = Math.round(seconds);
  const parts = [
    [Math.floor(whole / 86_400), "d"],
    [Math.floor(whole / 3600) % 24, "h"],
    [Math.floor(whole / 60) % 60, "m"],
    [whole % 60, "s"],
  ] as const;
  const largest = parts.findIndex(([amount]) => amount > 0);
  return parts
    .slice(largest, largest + 2)
    .filter(([amount]) => amount > 0)
    .map(([amount, unit]) => `${amount}${unit}`)
    .join(" ");
}
