/** The entry point of the thread that works off a long log on a second core. Bundled as `dist/word-thread.js`. */
import { workerData } from "node:worker_threads";
import { openCatalogReader, openWordIndex } from "../database";
import { SIGNAL, ThreadSignal } from "./thread-signal";
import { WordWriter } from "./word-writer";

/** Every commit writes a segment that must later be merged, so transactions are long. */
const BATCH_CHARS = 16_000_000;
const IDLE_MS = 50;

const { dataDir, buffer }: { dataDir: string; buffer: SharedArrayBuffer } = workerData;
const signal = new ThreadSignal(buffer);
const catalog = openCatalogReader(dataDir);
const index = openWordIndex(dataDir);
try {
  const writer = new WordWriter(catalog, index);
  while (!signal.is(SIGNAL.stop)) {
    if (writer.isBehind) writer.apply((work) => work < BATCH_CHARS && !signal.is(SIGNAL.stop));
    else if (signal.is(SIGNAL.finish)) break;
    else signal.waitWhile(SIGNAL.follow, IDLE_MS);
  }
} finally {
  index.close();
  catalog.$client.close();
  signal.raise(SIGNAL.ended);
}
