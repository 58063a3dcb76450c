import { Badge } from "@/components/ui/badge";
import type { SecretState } from "@/lib/model/chat";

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
