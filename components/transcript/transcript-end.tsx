import { MessageSquare } from "lucide-react";
import { fromChild } from "@/components/delegation/tasks";
import { EmptyState } from "@/components/ui/empty-state";
import { formatCount } from "@/components/ui/format";
import { lazyModule } from "@/components/ui/lazy-module";
import { Spinner } from "@/components/ui/loading";
import { useTranscript } from "./context";
import { DelegationCard } from "./late-parts";

const useLiveReplyModule = lazyModule(() => import("@/components/composer/live-reply"));

/** What follows the last message. */
export function TranscriptEnd() {
  const { session } = useTranscript();
  const { message_count, children, state, active_stream_id, pending_user_message } = session;
  const mayBeStreaming = !session.read_only && Boolean(active_stream_id || pending_user_message);
  const LiveReply = useLiveReplyModule(mayBeStreaming)?.LiveReply;
  const unlinked = children.filter(({ spawn }) => !spawn || spawn.position >= message_count);
  const isRunning = state === "running";

  return (
    <div className="pb-8">
      {message_count === 0 && !isRunning && (
        <EmptyState icon={MessageSquare} title="No messages">
          Nothing has been said in this session yet, or it was cleared.
        </EmptyState>
      )}
      {mayBeStreaming && LiveReply && <LiveReply session={session} />}
      {unlinked.length > 0 && (
        <div className="pt-3">
          <DelegationCard
            name="unlinked"
            title={`${formatCount(unlinked.length, "subagent")} not linked to a call`}
            tasks={unlinked.map(fromChild)}
          />
        </div>
      )}
      {isRunning && (
        <p className="flex items-center gap-2 pt-3 text-faint">
          <Spinner label="Running" className="size-3.5" /> Working…
        </p>
      )}
    </div>
  );
}
