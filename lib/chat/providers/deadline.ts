/**
 * Aborts with `signal`, or after `ms`. `AbortSignal.timeout` would not do: when only `AbortSignal.any` holds it,
 * Node collects it as garbage and it never fires.
 */
export function withDeadline(signal: AbortSignal, ms: number): AbortSignal {
  const timer = new AbortController();
  setTimeout(() => timer.abort(new DOMException("It did not answer in time.", "TimeoutError")), ms).unref();
  return AbortSignal.any([signal, timer.signal]);
}
