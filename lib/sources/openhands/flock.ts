/** The `flock` that Python's `filelock` takes. Node has no such call, but each Unix has a way round that. */
import { spawnSync } from "node:child_process";
import { closeSync, constants, openSync } from "node:fs";
import { systemCodeOf } from "@/lib/model/errors";

const { O_CREAT, O_NOFOLLOW, O_NONBLOCK, O_RDWR } = constants;
/** macOS and the BSDs take the lock as part of opening. */
const O_EXLOCK = /darwin|bsd/.test(process.platform) ? 0x20 : 0;
const WAIT_SECONDS = 1;
/** What `flock(1)` is told to exit with when the wait ends. Its other failures mean that the file system has no locks. */
const HELD = 75;

/** Undefined if another process holds it. */
function openLocked(path: string): number | undefined {
  let file: number;
  try {
    file = openSync(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_EXLOCK, 0o666);
  } catch (error) {
    if (systemCodeOf(error) === "EAGAIN") return undefined;
    throw error;
  }
  if (O_EXLOCK) return file;
  // A lock belongs to the open file, so the one that the child takes is still held after it has gone.
  const options = ["-w", `${WAIT_SECONDS}`, "-E", `${HELD}`];
  if (spawnSync("flock", [...options, "3"], { stdio: ["ignore", "ignore", "ignore", file] }).status !== HELD)
    return file;
  closeSync(file);
  return undefined;
}

/** False if another process holds the lock. Where none can be taken, as on Windows, `work` is done without. */
export function withFlock(path: string, work: () => void): boolean {
  const file = openLocked(path);
  if (file === undefined) return false;
  try {
    work();
    return true;
  } finally {
    closeSync(file);
  }
}
