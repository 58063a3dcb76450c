import { useState } from "react";
import { useRouter } from "@/components/api/router";
import { useNavigation } from "@/components/session/navigation";
import { Button } from "@/components/ui/button";
import { lazyModule } from "@/components/ui/lazy-module";
import type { SessionSummary } from "@/lib/model/session";

const useDialogModule = lazyModule(() => import("./erase-dialog"));

/** A subagent cannot be deleted, so one whose parent is gone is erased where it stands. */
export function EraseOrphan({ session: { session_id, title } }: { session: SessionSummary }) {
  const { mainId, panes, showPanes } = useNavigation();
  const router = useRouter();
  const [isAsking, setAsking] = useState(false);
  const EraseDialog = useDialogModule(isAsking)?.EraseDialog;

  function leave() {
    if (session_id === mainId) router.replace("/");
    else showPanes(panes.filter((pane) => pane !== session_id));
  }

  return (
    <>
      <Button size="sm" variant="ghost" className="ml-auto" onClick={() => setAsking(true)}>
        Erase…
      </Button>
      {isAsking && EraseDialog && (
        <EraseDialog
          chosen={[{ kind: "session", session_id, title }]}
          onClose={() => setAsking(false)}
          onErased={leave}
        />
      )}
    </>
  );
}
