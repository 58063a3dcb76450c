"use client";

import Link from "next/link";
import { type ComponentProps, useEffect, useState } from "react";
import { sessionPath } from "@/components/api/paths";

/** A pointer that only crosses a link on its way elsewhere stays for less than this. */
const INTENT_MS = 40;

interface SessionLinkProps extends Omit<ComponentProps<typeof Link>, "href"> {
  sessionId: string;
  place?: Parameters<typeof sessionPath>[1];
}

/** Fetches its page while the pointer or the focus rests on it, so that the click has nothing to wait for. */
export function SessionLink({ sessionId, place, ...props }: SessionLinkProps) {
  const [isNear, setNear] = useState(false);
  const [isWanted, setWanted] = useState(false);

  useEffect(() => {
    const timer = setTimeout(() => setWanted(isNear), INTENT_MS);
    return () => clearTimeout(timer);
  }, [isNear]);

  return (
    <Link
      href={sessionPath(sessionId, place)}
      prefetch={isWanted}
      onPointerEnter={() => setNear(true)}
      onPointerLeave={() => setNear(false)}
      onFocus={() => setNear(true)}
      onBlur={() => setNear(false)}
      {...props}
    />
  );
}
