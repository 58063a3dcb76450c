"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { isAppError } from "@/lib/model/errors";

function createQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      queries: {
        // Live events say when something is out of date.
        staleTime: Number.POSITIVE_INFINITY,
        // The server is usually on this machine, so being offline is no reason to wait.
        networkMode: "always",
        retry: (failures, error) => failures < 1 && isAppError(error) && error.code === "unavailable",
      },
      mutations: { networkMode: "always" },
    },
  });
}

export function QueryProvider({ children }: { children: ReactNode }) {
  const [client] = useState(createQueryClient);
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}
