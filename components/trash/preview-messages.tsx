import { ChevronLeft, ChevronRight, ChevronsLeft, ChevronsRight, MessageSquare } from "lucide-react";
import { Passage } from "@/components/transcript/passage";
import { EmptyState } from "@/components/ui/empty-state";
import { formatNumber } from "@/components/ui/format";
import { IconButton } from "@/components/ui/icon-button";
import type { TrashPreview } from "@/lib/model/trash";
import { PREVIEW_MESSAGES } from "./queries";

interface PreviewMessagesProps {
  agent: string;
  page: TrashPreview;
  onTurn: (offset: number) => void;
}

export function PreviewMessages({ agent, page, onTurn }: PreviewMessagesProps) {
  const { offset, total } = page;
  const end = offset + page.messages.length;
  if (total === 0) return <EmptyState icon={MessageSquare} title="No messages" />;

  const turn = (to: number, isPossible: boolean) => ({
    size: "sm" as const,
    disabled: !isPossible,
    onClick: () => onTurn(Math.max(to, 0)),
  });

  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and keys scroll what has the focus */}
      <section key={offset} tabIndex={0} aria-label="Messages" className="min-h-0 flex-1 overflow-y-auto">
        <div className="mx-auto max-w-3xl @xl:px-6 px-4 pt-4 pb-8">
          <Passage agent={agent} page={page} />
        </div>
      </section>
      {(offset > 0 || end < total) && (
        <nav aria-label="Pages of messages" className="flex items-center justify-center gap-1 border-t py-1.5">
          <IconButton icon={ChevronsLeft} label="First messages" {...turn(0, offset > 0)} />
          <IconButton icon={ChevronLeft} label="Earlier messages" {...turn(offset - PREVIEW_MESSAGES, offset > 0)} />
          <span className="px-2 text-faint text-xs tabular-nums">
            {formatNumber(offset + 1)}–{formatNumber(end)} of {formatNumber(total)}
          </span>
          <IconButton icon={ChevronRight} label="Later messages" {...turn(end, end < total)} />
          <IconButton icon={ChevronsRight} label="Last messages" {...turn(total - PREVIEW_MESSAGES, end < total)} />
        </nav>
      )}
    </>
  );
}
