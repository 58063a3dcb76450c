/** Measurements by label, and how they are taken and printed. */
export type Figures = Record<string, number | undefined>;

const RUNS = 15;
/** A slow request is timed fewer times. */
const BUDGET_MS = 15_000;

export function median(values: number[]): number | undefined {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** The median time of `work`, in ms. `prepare` runs before each go, off the clock. */
export async function medianMs(work: (run: number) => Promise<unknown>, prepare?: (run: number) => unknown) {
  const times: number[] = [];
  const deadline = performance.now() + BUDGET_MS;
  for (let run = 0; run < RUNS && performance.now() < deadline; run++) {
    await prepare?.(run);
    const started = performance.now();
    await work(run);
    times.push(performance.now() - started);
  }
  return median(times);
}

function cell(value: number | undefined): string {
  if (value === undefined) return "–";
  return value.toLocaleString("en", { maximumSignificantDigits: value < 10 ? 2 : 3 });
}

/** A Markdown table with a column for each server. */
export function table(title: string, columns: Record<string, Figures>): string {
  const labels = new Set(Object.values(columns).flatMap(Object.keys));
  const header = [title, ...Object.keys(columns)];
  const rows = [...labels].map((label) => [label, ...Object.values(columns).map((figures) => cell(figures[label]))]);
  return [header, header.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}
