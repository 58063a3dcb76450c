/** The time in Unix seconds, which is the unit of every stored time. */
export function now(): number {
  return Date.now() / 1000;
}
