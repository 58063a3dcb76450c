/** Lenient readers for values that another program wrote: a value of the wrong type counts as absent. */

export type Fields = Record<string, unknown>;

export function asFields(value: unknown): Fields | undefined {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Fields) : undefined;
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** Empty text counts as absent too. */
export function asText(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function asNumber(value: unknown): number | undefined {
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

/** An ISO date as Unix seconds. One without a zone is in local time. */
export function asTime(value: unknown): number | undefined {
  return typeof value === "string" ? asNumber(Date.parse(value) / 1000) : undefined;
}
