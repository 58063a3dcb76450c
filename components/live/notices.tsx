import { TriangleAlert, Unplug, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "@/components/ui/icon-button";
import { useStatus } from "./live-provider";

function Notice({ children }: { children: ReactNode }) {
  return <div className="flex min-h-9 items-center gap-2.5 border-b bg-warning/10 pr-2 pl-4">{children}</div>;
}

/** What the user should know on any page. */
export function Notices() {
  const { connected, warnings } = useStatus();
  const [dismissed, setDismissed] = useState<string[]>([]);
  return (
    <section aria-label="Notices" aria-live="polite">
      {!connected && (
        <Notice>
          <Unplug className="text-warning" />
          <p className="py-2">Threadkeep is not answering, so this page may be out of date. Reconnecting…</p>
        </Notice>
      )}
      {warnings
        .filter((warning) => !dismissed.includes(warning))
        .map((warning) => (
          <Notice key={warning}>
            <TriangleAlert className="text-warning" />
            <p className="wrap-anywhere flex-1 py-2">{warning}</p>
            <IconButton icon={X} size="sm" label="Dismiss" onClick={() => setDismissed([...dismissed, warning])} />
          </Notice>
        ))}
    </section>
  );
}
