/** Says so when a change has just been written to files that another running program may save over. */
import type { Engine } from "@/lib/engine/engine";

/** Looking costs as much as a pin does, so a run of changes looks once. */
const BELIEVED_MS = 10_000;
const recheckTimers = new WeakMap<Engine, NodeJS.Timeout>();

function look(engine: Engine): void {
  const warning = engine.mounts.primary?.source.writer?.rival();
  const recheck = () => (warning ? look(engine) : recheckTimers.delete(engine));
  recheckTimers.set(engine, setTimeout(recheck, BELIEVED_MS).unref());
  if (warning === engine.warnings.get("rival")) return;
  if (warning) engine.warnings.set("rival", warning);
  else engine.warnings.delete("rival");
  engine.announceStatus();
}

/** Call it after changing a web session. The warning stays until the other program has stopped. */
export function warnOfRival(engine: Engine): void {
  if (!recheckTimers.has(engine)) look(engine);
}

export function stopWatchingRival(engine: Engine): void {
  clearTimeout(recheckTimers.get(engine));
}
