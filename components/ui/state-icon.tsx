import clsx from "clsx";
import { CircleCheck, CircleSlash, CircleX, LoaderCircle } from "lucide-react";
import type { RunState } from "@/lib/model/message";

const STATES = {
  running: { Icon: LoaderCircle, label: "Running", className: "animate-spin text-accent [animation-duration:2s]" },
  done: { Icon: CircleCheck, label: "Done", className: "text-success" },
  failed: { Icon: CircleX, label: "Failed", className: "text-danger" },
  interrupted: { Icon: CircleSlash, label: "Interrupted", className: "text-warning" },
};

export function stateLabel(state: RunState): string {
  return STATES[state].label;
}

export function StateIcon({ state, className }: { state: RunState; className?: string }) {
  const { Icon, label, className: look } = STATES[state];
  return <Icon role="img" aria-label={label} className={clsx("size-3.5", look, className)} />;
}
