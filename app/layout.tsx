import type { Metadata } from "next";
import { connection } from "next/server";
import type { ReactNode } from "react";
import { SessionActionsProvider } from "@/components/actions/session-actions";
import { QueryProvider } from "@/components/api/query-provider";
import "./globals.css";

export const metadata: Metadata = { title: { default: "Threadkeep", template: "%s · Threadkeep" } };

export default async function RootLayout({ children }: { children: ReactNode }) {
  // Every page is rendered on request, because its scripts carry that request's nonce.
  await connection();
  return (
    <html lang="en" data-theme="system">
      <body>
        <QueryProvider>
          <SessionActionsProvider>
            <main className="flex h-dvh min-w-0 flex-col">{children}</main>
          </SessionActionsProvider>
        </QueryProvider>
      </body>
    </html>
  );
}
