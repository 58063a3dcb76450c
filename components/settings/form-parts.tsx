import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { SecretState } from "@/lib/model/chat";

/** One control, under its name. */
export function Labelled({ label, hint, children }: { label: string; hint?: string; children: ReactNode }) {
  return (
    <div className="min-w-0 flex-1">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is among the children */}
      <label className="flex flex-col gap-1">
        <span className="font-medium text-muted text-xs">{label}</span>
        {children}
      </label>
      {hint && <p className="mt-1 text-faint text-xs">{hint}</p>}
    </div>
  );
}

const TROUBLES = {
  memory: { tone: "warning", text: "Until restart" },
  lost: { tone: "danger", text: "Enter it again" },
  locked: { tone: "danger", text: "Wrong secret key" },
} as const;

/** Nothing for a secret that is safely stored. */
export function SecretBadge({ state }: { state: SecretState | null }) {
  if (!state || state === "stored") return null;
  return <Badge tone={TROUBLES[state].tone}>{TROUBLES[state].text}</Badge>;
}
