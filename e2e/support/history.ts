import { writeDemo } from "@/lib/demo/demo";

/** The pinned web session of the demo. */
export const AUDIT_TITLE = "Billing audit before month end";

/** Unlike `--demo`, this history is in the test's own home, so it is still there after a restart. */
export function writeHistory(home: string): void {
  writeDemo(home, {});
}
