import clsx from "clsx";
import type { RunState } from "@/lib/model/message";
import type { SessionSummary } from "@/lib/model/session";
import type { Extent, Timeline } from "./timeline";

const COLOURS: Record<RunState, string> = {
  running: "animate-pulse bg-accent",
  done: "bg-accent/60",
  failed: "bg-danger",
  interrupted: "bg-warning",
};

/** Work that took a moment still gets a mark, also at the very end of the axis. */
function place({ left, width }: Extent) {
  return { left: `min(${left * 100}%, 100% - 3px)`, width: `max(${width * 100}%, 3px)` };
}

/** When a session ran. The figures beside it say the same to a screen reader. */
export function TimeBar({
  session,
  timeline,
  className,
}: {
  session: SessionSummary;
  timeline: Timeline;
  className?: string;
}) {
  const colour = session.state ? COLOURS[session.state] : "bg-faint/40";
  return (
    <span aria-hidden className={clsx("relative block h-1.5 rounded-full bg-ink/5", className)}>
      <span className={clsx("absolute inset-y-0 rounded-full", colour)} style={place(timeline.extentOf(session))} />
    </span>
  );
}
