import type { ComponentProps, MouseEvent } from "react";
import { sessionPath } from "@/components/api/paths";

interface PaneLinkProps extends Omit<ComponentProps<"a">, "href" | "onClick"> {
  sessionId: string;
  at?: number;
  onOpen: () => void;
}

/** A plain click opens the session within the view. Any other, such as one for a new tab, goes to its own address. */
export function PaneLink({ sessionId, at, onOpen, ...props }: PaneLinkProps) {
  function onClick(event: MouseEvent) {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    onOpen();
  }
  return <a href={sessionPath(sessionId, { at })} onClick={onClick} {...props} />;
}
