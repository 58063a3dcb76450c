"use client";

import Link from "next/link";
import { type ComponentProps, useEffect, useState } from "react";

/** A pointer that only crosses a link on its way elsewhere stays for less than this. */
const INTENT_MS = 40;

/** Fetches its page while the pointer or the focus rests on it, so that the click has nothing to wait for. */
export function SessionLink(props: ComponentProps<typeof Link>) {
  const [isNear, setNear] = useState(false);
  const [isWanted, setWanted] = useState(false);

  useEffect(() => {
    const timer = setTimeout(() => setWanted(isNear), INTENT_MS);
    return () => clearTimeout(timer);
  }, [isNear]);

  return (
    <Link
      prefetch={isWanted}
      onPointerEnter={() => setNear(true)}
      onPointerLeave={() => setNear(false)}
      onFocus={() => setNear(true)}
      onBlur={() => setNear(false)}
      {...props}
    />
  );
}
