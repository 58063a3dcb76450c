/** Colours code on a worker, because compiling one grammar can take longer than a dozen frames. */
import type { Answer, Question, Token } from "./highlighter-worker";

const waiting = new Map<number, (tokens: Token[] | undefined) => void>();
let worker: Worker | undefined;
let hasFailed = false;
let lastId = 0;

function startWorker(): Worker {
  const started = new Worker(new URL("./highlighter-worker.ts", import.meta.url), { type: "module" });
  started.addEventListener("message", ({ data: { id, tokens } }: MessageEvent<Answer>) => {
    waiting.get(id)?.(tokens);
    waiting.delete(id);
  });
  started.addEventListener("error", () => {
    hasFailed = true;
    for (const resolve of waiting.values()) resolve(undefined);
    waiting.clear();
  });
  return started;
}

/** Gives nothing for a language that is not known, or when the worker cannot run: the code then stays plain. */
export async function highlight(code: string, language: string): Promise<Token[] | undefined> {
  if (hasFailed) return undefined;
  const question: Question = { id: ++lastId, code, language };
  worker ??= startWorker();
  worker.postMessage(question);
  return new Promise((resolve) => waiting.set(question.id, resolve));
}
