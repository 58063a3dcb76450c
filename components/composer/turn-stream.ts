/** Follows a turn's stream, and folds its events into what there is to show. */
import { useEffect, useState } from "react";
import { withParams } from "@/components/api/http";
import { CLOSING_EVENTS, type ToolProgress, type TurnEvent } from "@/lib/model/chat";

export type Step =
  { kind: "token" | "reasoning" | "warning"; text: string } | { kind: "tool"; tool: ToolProgress; isDone: boolean };

const SHOWN_EVENTS = ["token", "reasoning", "warning", "tool", "tool_complete"] as const;
/** Markdown is parsed again on each update, so tokens are gathered for this long. */
const UPDATE_MS = 50;

function withEvent(steps: Step[], { event, data }: TurnEvent): Step[] {
  const last = steps.at(-1);
  if (event === "token" || event === "reasoning") {
    if (last?.kind === event) return steps.with(-1, { kind: event, text: last.text + data.text });
    return [...steps, { kind: event, text: data.text }];
  }
  if (event === "warning") return [...steps, { kind: event, text: data.message }];
  if (event === "tool") return [...steps, { kind: event, tool: data, isDone: false }];
  if (event !== "tool_complete") return steps;
  return steps.map((step) =>
    step.kind === "tool" && step.tool.tid === data.tid ? { ...step, tool: data, isDone: true } : step,
  );
}

/** The stream is closed while the tab is hidden, since a browser has six connections to a host for all its tabs. */
export function useTurnSteps(streamId: string): Step[] {
  const [shown, setShown] = useState<Step[]>([]);

  useEffect(() => {
    let steps: Step[] = [];
    let seen = "0";
    let isOver = false;
    let source: EventSource | undefined;
    let timer: number | undefined;

    function take({ type, data, lastEventId }: MessageEvent) {
      seen = lastEventId.split(":").at(-1) ?? seen;
      steps = withEvent(steps, { event: type, data: JSON.parse(data) } as TurnEvent);
      timer ??= window.setTimeout(() => {
        timer = undefined;
        setShown(steps);
      }, UPDATE_MS);
    }
    function end() {
      isOver = true;
      source?.close();
    }
    function connect() {
      source?.close();
      if (document.hidden || isOver) return;
      // The saved session comes by the usual query, so `done` need not bring its messages.
      source = new EventSource(withParams("/api/chat/stream", { stream_id: streamId, after_seq: seen, messages: 0 }));
      for (const name of SHOWN_EVENTS) source.addEventListener(name, take);
      for (const name of CLOSING_EVENTS) source.addEventListener(name, end);
    }

    connect();
    document.addEventListener("visibilitychange", connect);
    return () => {
      document.removeEventListener("visibilitychange", connect);
      clearTimeout(timer);
      end();
    };
  }, [streamId]);
  return shown;
}
