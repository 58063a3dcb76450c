const STATUS_BY_CODE = {
  bad_request: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  too_many_requests: 429,
  internal: 500,
  /** A model provider failed. */
  upstream: 502,
  /** Nothing is wrong with the request, but a store or a service cannot serve it now. */
  unavailable: 503,
  storage_full: 507,
} as const;

export type ErrorCode = keyof typeof STATUS_BY_CODE;

/** An error as plain data, fit to cross a thread or reach the browser. */
export interface Failure {
  code: ErrorCode;
  error: string;
}

/** What a server action returns, because Next hides the message of a thrown error. */
export type Result<T> = { ok: true; value: T } | ({ ok: false } & Failure);

/** An expected failure. Its message is shown to the user as it is. */
export class AppError extends Error {
  override readonly name = "AppError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Next loads a module several times over, so `instanceof AppError` cannot be trusted. */
export function isAppError(error: unknown): error is AppError {
  return error instanceof Error && error.name === "AppError";
}

export function statusOf(code: ErrorCode) {
  return STATUS_BY_CODE[code];
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a Node or SQLite error, such as `ENOENT` or `SQLITE_BUSY`. */
export function systemCodeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

export function toFailure(error: unknown): Failure {
  if (isAppError(error)) return { code: error.code, error: error.message };
  const cause = systemCodeOf(error) ?? "";
  if (/^(ENOSPC|EDQUOT|SQLITE_FULL)/.test(cause)) {
    return { code: "storage_full", error: `The disk is full. Free some space and try again. (${messageOf(error)})` };
  }
  if (
    /^(EACCES|EPERM|EROFS|EBUSY|EIO|EISDIR|ENOTDIR|SQLITE_READONLY|SQLITE_CANTOPEN|SQLITE_BUSY|SQLITE_IOERR)/.test(
      cause,
    )
  ) {
    return { code: "unavailable", error: `A file could not be read or written: ${messageOf(error)}` };
  }
  return { code: "internal", error: messageOf(error) };
}

export async function toResult<T>(work: () => T | Promise<T>): Promise<Result<T>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    return { ok: false, ...toFailure(error) };
  }
}

export function unwrap<T>(result: Result<T>): T {
  if (result.ok) return result.value;
  throw new AppError(result.code, result.error);
}
