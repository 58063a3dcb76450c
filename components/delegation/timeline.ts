/** Places sessions on one axis of time. */
import type { SessionSummary } from "@/lib/model/session";

type Timed = Pick<SessionSummary, "created_at" | "duration_seconds">;

/** A stretch of the axis, in fractions of its length. */
export interface Extent {
  left: number;
  width: number;
}

export interface Timeline {
  /** Unix seconds. */
  start: number;
  end: number;
  extentOf(session: Timed): Extent;
  /** The pauses that were shortened. */
  breaks: (Extent & { seconds: number })[];
  /** Time during which at least one of the sessions ran. */
  busySeconds: number;
}

/** All the pauses together get at most this much of the length that work gets. */
const PAUSE_SHARE = 0.15;

const endOf = (session: Timed) => session.created_at + session.duration_seconds;

function burstsOf(sessions: Timed[]): { start: number; end: number }[] {
  const bursts: { start: number; end: number }[] = [];
  for (const session of sessions.toSorted((a, b) => a.created_at - b.created_at)) {
    const last = bursts.at(-1);
    if (last && session.created_at <= last.end) last.end = Math.max(last.end, endOf(session));
    else bursts.push({ start: session.created_at, end: endOf(session) });
  }
  return bursts;
}

/** Long pauses are shortened: otherwise two minutes of work on Monday and two on Friday would both be hairlines. */
export function timelineOf(sessions: Timed[]): Timeline {
  const bursts = burstsOf(sessions);
  const busySeconds = bursts.reduce((sum, { start, end }) => sum + end - start, 0);
  const longestPause = (Math.max(busySeconds, 1) * PAUSE_SHARE) / Math.max(bursts.length - 1, 1);
  const pauses = bursts
    .map(({ end }, index) => ({ start: end, seconds: (bursts[index + 1]?.start ?? end) - end }))
    .filter(({ seconds }) => seconds > longestPause);

  const [first, last] = [bursts[0]?.start ?? 0, bursts.at(-1)?.end ?? 0];
  const distanceTo = (time: number) => {
    const moment = Math.min(Math.max(time, first), last);
    const skipped = pauses.reduce((sum, { start, seconds }) => {
      const passed = Math.min(Math.max(moment - start, 0), seconds);
      return sum + passed * (1 - longestPause / seconds);
    }, 0);
    return moment - first - skipped;
  };
  const length = distanceTo(last) || 1;
  const between = (start: number, end: number) => ({
    left: distanceTo(start) / length,
    width: (distanceTo(end) - distanceTo(start)) / length,
  });

  return {
    start: first,
    end: last,
    extentOf: (session) => between(session.created_at, endOf(session)),
    breaks: pauses.map(({ start, seconds }) => ({ ...between(start, start + seconds), seconds })),
    busySeconds,
  };
}
