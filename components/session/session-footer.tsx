import { GitFork, Lock } from "lucide-react";
import { useSessionActions } from "@/components/actions/session-actions";
import { Button } from "@/components/ui/button";
import type { SessionDetail } from "@/lib/model/session";

/** Under the transcript: why the session cannot be continued, and what can be done instead. */
export function SessionFooter({ session }: { session: SessionDetail }) {
  const actions = useSessionActions();
  if (!session.read_only) return null;
  return (
    <footer className="flex min-h-11 items-center justify-center gap-3 border-t bg-surface px-4 py-1.5 text-muted">
      <Lock className="size-3.5" />
      <p>{session.refused.chat}</p>
      {!session.refused.fork && (
        <Button size="sm" onClick={() => actions.fork(session)}>
          <GitFork className="size-3.5" /> Fork
        </Button>
      )}
    </footer>
  );
}
