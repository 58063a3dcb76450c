"use client";

import { type ComponentProps, type MouseEvent, useRef } from "react";
import { useRouter } from "@/components/api/router";

/** A pointer that only crosses a link on its way elsewhere stays for less than this. */
const INTENT_MS = 40;

interface LinkProps extends ComponentProps<"a"> {
  href: string;
  /** Fetches the page while the pointer or the focus rests on the link, so that the click has nothing to wait for. */
  prefetch?: boolean;
}

/** A link to one of our pages. Next's own fetches every page whose link scrolls into view, and weighs 3 kB. */
export function Link({ href, prefetch, onClick, ...props }: LinkProps) {
  const router = useRouter();
  const intent = useRef<number>(undefined);

  const leave = () => clearTimeout(intent.current);
  function approach() {
    leave();
    if (prefetch) intent.current = window.setTimeout(() => router.prefetch(href), INTENT_MS);
  }

  function follow(event: MouseEvent<HTMLAnchorElement>) {
    onClick?.(event);
    if (event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    router.push(href);
  }

  return (
    <a
      href={href}
      onClick={follow}
      onPointerEnter={approach}
      onPointerLeave={leave}
      onFocus={approach}
      onBlur={leave}
      {...props}
    />
  );
}
