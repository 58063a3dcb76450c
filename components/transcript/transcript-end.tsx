import { MessageSquare } from "lucide-react";
import { DelegationCard } from "@/components/delegation/delegation-card";
import { fromChild } from "@/components/delegation/tasks";
import { EmptyState } from "@/components/ui/empty-state";
import { formatCount } from "@/components/ui/format";
import { Spinner } from "@/components/ui/loading";
import { useTranscript } from "./context";
import { Prompt } from "./message-row";

/** What follows the last message. */
export function TranscriptEnd() {
  const { message_count, children, state, pending_user_message } = useTranscript().session;
  const unlinked = children.filter(({ spawn }) => !spawn || spawn.position >= message_count);
  const isRunning = state === "running";

  return (
    <div className="pb-8">
      {message_count === 0 && !isRunning && !pending_user_message && (
        <EmptyState icon={MessageSquare} title="No messages">
          Nothing has been said in this session yet, or it was cleared.
        </EmptyState>
      )}
      {pending_user_message && (
        <Prompt position={message_count} message={{ role: "user", content: pending_user_message }} />
      )}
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
