/** Keeps a warning up for as long as another program runs that may save over a change to a web session. */
import type { Engine } from "@/lib/engine/engine";

const LOOK_EVERY_MS = 10_000;

/** True if the warning has come or gone. */
function look({ mounts, warnings }: Engine): boolean {
  const warning = mounts.primary?.source.writer?.rival();
  if (warning === warnings.get("rival")) return false;
  if (warning) warnings.set("rival", warning);
  else warnings.delete("rival");
  return true;
}

export function watchForRival(engine: Engine): void {
  look(engine);
  const timer = setInterval(() => look(engine) && engine.announceStatus(), LOOK_EVERY_MS).unref();
  engine.events.on("close", () => clearInterval(timer));
}
