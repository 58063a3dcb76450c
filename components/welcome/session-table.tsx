import { MessageSquare, Network } from "lucide-react";
import { sessionPath } from "@/components/api/paths";
import { PageList, PageSection } from "@/components/shell/page";
import { originOf } from "@/components/shell/session-origin";
import { formatCount, formatNumber } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { StateIcon } from "@/components/ui/state-icon";
import { Time } from "@/components/ui/time";
import type { SessionSummary } from "@/lib/model/session";

export function SessionTable({ title, sessions }: { title: string; sessions: SessionSummary[] }) {
  if (sessions.length === 0) return null;
  return (
    <PageSection title={title}>
      <PageList>
        {sessions.map((session) => (
          <li key={session.session_id}>
            <Row session={session} />
          </li>
        ))}
      </PageList>
    </PageSection>
  );
}

function Row({ session }: { session: SessionSummary }) {
  return (
    <Link
      prefetch
      href={sessionPath(session.session_id)}
      className="flex min-h-10 touch:min-h-13 items-center gap-3 px-3.5 -outline-offset-2 hover:bg-surface"
    >
      <span className="flex min-w-0 flex-1 gap-x-3 max-lg:flex-col max-lg:py-1.5 lg:items-center">
        <span className="flex min-w-0 items-center gap-2 font-medium">
          {session.state && <StateIcon state={session.state} />}
          <span className="truncate">{session.title}</span>
        </span>
        <span className="shrink-9 truncate text-faint text-xs">{originOf(session)}</span>
      </span>
      <Tally icon={Network} count={session.child_count} noun="subagent" />
      <Tally icon={MessageSquare} count={session.message_count} noun="message" />
      <Time at={session.last_message_at} className="min-w-15 text-right text-faint text-xs tabular-nums" />
    </Link>
  );
}

function Tally({ icon: Icon, count, noun }: { icon: typeof Network; count: number; noun: string }) {
  if (count === 0) return null;
  const label = formatCount(count, noun);
  return (
    <span
      role="img"
      aria-label={label}
      title={label}
      className="flex min-w-15 items-center gap-1.5 text-faint text-xs tabular-nums max-md:hidden"
    >
      <Icon className="size-3" />
      {formatNumber(count)}
    </span>
  );
}
