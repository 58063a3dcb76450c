"use client";

import { lazyModule } from "@/components/ui/lazy-module";

const useMissingModule = lazyModule(() => import("@/components/organize/missing-session"));

/** Next sends a not-found page's code with every session, in case it is needed. So this one fetches its own. */
export function SessionNotFound() {
  const MissingSession = useMissingModule()?.MissingSession;
  return MissingSession && <MissingSession />;
}
