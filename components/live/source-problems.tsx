import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import { ProblemItems } from "@/components/sources/problem-list";
import { Dialog } from "@/components/ui/dialog";
import { formatCount } from "@/components/ui/format";
import type { Problem } from "@/lib/model/status";

export function SourceProblems({ problems }: { problems: Problem[] }) {
  const [open, setOpen] = useState(false);
  const title = `${formatCount(problems.length, "file")} could not be read`;
  return (
    <>
      <button
        type="button"
        className="flex h-7.5 touch:h-11 w-full items-center gap-2.5 rounded-md px-2 text-warning hover:bg-hover"
        onClick={() => setOpen(true)}
      >
        <TriangleAlert />
        {title}
      </button>
      {open && (
        <Dialog wide title={title} onClose={() => setOpen(false)}>
          <p className="text-muted">Everything else is listed. Threadkeep keeps trying these.</p>
          <ProblemItems problems={problems} className="mt-3" />
        </Dialog>
      )}
    </>
  );
}
