"use client";

import { useQueryClient } from "@tanstack/react-query";
import { createContext, type ReactNode, use, useEffect, useMemo, useState } from "react";
import type { Status } from "@/lib/model/status";
import { followEvents } from "./event-stream";
import { Refresher } from "./refresher";

const PAUSE_MS = 250;
const PAUSE_WHILE_INDEXING_MS = 1_000;

const Context = createContext<(Status & { connected: boolean }) | null>(null);

/** Keeps every query, and the server's status, up to date. */
export function LiveProvider({ initialStatus, children }: { initialStatus: Status; children: ReactNode }) {
  const client = useQueryClient();
  const [status, setStatus] = useState(initialStatus);
  const [connected, setConnected] = useState(true);

  useEffect(() => {
    let last: Status | undefined;
    const refresher = new Refresher(client, () => (last?.indexing ? PAUSE_WHILE_INDEXING_MS : PAUSE_MS));
    return followEvents({
      onConnected() {
        setConnected(true);
        refresher.refreshAll();
      },
      onLost: () => setConnected(false),
      onEvent(event) {
        if (event.type === "sessions") return refresher.note([...event.changed, ...event.removed]);
        if (last && listsDependOn(last) !== listsDependOn(event.status)) refresher.note([]);
        last = event.status;
        setStatus(last);
      },
    });
  }, [client]);

  const value = useMemo(() => ({ ...status, connected }), [status, connected]);
  return <Context value={value}>{children}</Context>;
}

/** Search results say whether indexing is over, and Trash changes without any session changing. */
function listsDependOn({ indexing, trash }: Status): string {
  return JSON.stringify([indexing, trash]);
}

export function useStatus() {
  const status = use(Context);
  if (!status) throw new Error("useStatus needs a LiveProvider above it.");
  return status;
}
