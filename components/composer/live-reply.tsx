import { useQuery } from "@tanstack/react-query";
import { Brain, TriangleAlert } from "lucide-react";
import { FoldedText } from "@/components/transcript/fold";
import { LongText } from "@/components/transcript/text/long-text";
import { StateIcon } from "@/components/ui/state-icon";
import { isPrompt, textOf } from "@/lib/model/message";
import type { SessionDetail } from "@/lib/model/session";
import { chatQuery, shownStreamId } from "./queries";
import { type Step, useTurnSteps } from "./turn-stream";

function StepView({ step, position }: { step: Step; position: number }) {
  if (step.kind === "tool") {
    const { name, preview, is_error } = step.tool;
    return (
      <p className="flex min-h-7 items-center gap-2 text-faint">
        <StateIcon state={step.isDone ? (is_error ? "failed" : "done") : "running"} />
        <span className="font-medium text-muted">{name}</span>
        <span className="truncate font-mono text-xs">{preview}</span>
      </p>
    );
  }
  const body = { position, text: step.text, as: "markdown" } as const;
  if (step.kind === "reasoning") return <FoldedText icon={Brain} label="Reasoning" {...body} />;
  if (step.kind === "token") return <LongText {...body} className="py-1.5" />;
  return (
    <p className="flex items-center gap-1.5 py-1 text-warning text-xs">
      <TriangleAlert className="size-3.5" /> {step.text}
    </p>
  );
}

/** An agent stores each step as it goes, and what the transcript shows already is left out here. */
function unstored(steps: Step[], { messages }: SessionDetail): Step[] {
  const stored = messages.slice(messages.findLastIndex(isPrompt) + 1).filter((message) => !message.notice);
  if (stored.length === 0) return steps;
  const texts = stored.map((message) => textOf(message).trim());
  const rest = steps.slice(steps.findLastIndex((step) => step.kind === "tool" && step.isDone) + 1);
  return rest.filter((step) => step.kind === "tool" || !texts.includes(step.text.trim()));
}

function StreamedReply({ session, streamId }: { session: SessionDetail; streamId: string }) {
  const steps = unstored(useTurnSteps(streamId), session);
  if (steps.length === 0) return null;
  return (
    <section aria-label="Reply in progress" aria-busy className="mt-4">
      <p className="mb-1 font-semibold">{session.agent}</p>
      {steps.map((step, index) => (
        <StepView key={index} step={step} position={session.message_count} />
      ))}
    </section>
  );
}

/** The reply that is being written. */
export function LiveReply({ session }: { session: SessionDetail }) {
  const { data: chat } = useQuery(chatQuery(session.session_id));
  const streamId = shownStreamId(session, chat);
  return streamId && <StreamedReply key={streamId} session={session} streamId={streamId} />;
}
