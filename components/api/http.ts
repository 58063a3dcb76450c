import { AppError, type Failure } from "@/lib/model/errors";

type Params = Record<string, unknown>;

/** Leaves out what is not set. */
export function withParams(path: string, params: Params = {}): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(params)) {
    if (value !== undefined && value !== null && value !== "") query.set(name, String(value));
  }
  return query.size > 0 ? `${path}?${query}` : path;
}

export function unreachable(cause: unknown): AppError {
  return new AppError("unavailable", "Threadkeep is not answering. Check that it is still running.", { cause });
}

async function request<T>(url: string, init: RequestInit): Promise<T> {
  const response = await fetch(url, init).catch((error) => {
    throw init.signal?.aborted ? error : unreachable(error);
  });
  if (response.ok) return response.json();

  const failure: Partial<Failure> = await response.json().catch(() => ({}));
  throw new AppError(failure.code ?? "internal", failure.error ?? `The server answered ${response.status}.`);
}

export function getJson<T>(path: string, params?: Params, signal?: AbortSignal): Promise<T> {
  return request(withParams(path, params), { signal });
}

export function postJson<T>(path: string, body: unknown, signal?: AbortSignal): Promise<T> {
  const headers = { "content-type": "application/json" };
  return request(path, { method: "POST", headers, body: JSON.stringify(body), signal });
}

/** The file's bytes as they are: the server works out their encoding. */
export function postFile<T>(path: string, file: File): Promise<T> {
  return request(path, { method: "POST", body: file });
}
