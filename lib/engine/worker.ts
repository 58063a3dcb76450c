/** The entry point of the engine's thread. Bundled as `dist/worker.js`. */
import { parentPort, workerData } from "node:worker_threads";
import { toResult } from "@/lib/model/errors";
import { startEngine } from "./link";
import { type FromWorker, START_CALL, type ToWorker } from "./worker-protocol";

const post = (message: FromWorker) => parentPort?.postMessage(message);

const started = await toResult(() => {
  const link = startEngine(workerData, (event) => post({ type: "event", event }));
  parentPort?.on("message", async (message: ToWorker) => {
    if (message.type === "call") {
      post({ type: "reply", id: message.id, result: await link.call(message.name, message.input) });
    } else {
      await link.close();
      process.exit(0);
    }
  });
});
post({ type: "reply", id: START_CALL, result: started });
