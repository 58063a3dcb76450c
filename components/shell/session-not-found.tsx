"use client";

import { useQuery } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import { usePathname } from "next/navigation";
import { useEffect } from "react";
import { sessionIdOf } from "@/components/api/paths";
import { sessionFactsQuery } from "@/components/api/session-queries";
import { buttonClass } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";

/** Gives way to the session as soon as there is one: restored, or found by an index that was still running. */
export function SessionNotFound() {
  const id = sessionIdOf(usePathname()) ?? "";
  const { isSuccess, isFetchedAfterMount } = useQuery({ ...sessionFactsQuery(id), refetchOnMount: "always" });
  const exists = isSuccess && isFetchedAfterMount;

  useEffect(() => {
    // Next leaves a not-found page only for another path, so `router.refresh()` would not do.
    if (exists) location.reload();
  }, [exists]);

  return (
    <EmptyState
      icon={SearchX}
      title="This session is not here"
      actions={
        <Link href="/trash" className={buttonClass()}>
          Look in Trash
        </Link>
      }
    >
      It was deleted, or no source has a session with this id.
    </EmptyState>
  );
}
