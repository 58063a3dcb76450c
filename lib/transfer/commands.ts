import { z } from "zod";
import { command } from "@/lib/engine/command";
import { importSession } from "./import";

export const transferCommands = {
  import: command(z.object({ file: z.instanceof(Uint8Array) }), (engine, { file }) => importSession(engine, file)),
};
