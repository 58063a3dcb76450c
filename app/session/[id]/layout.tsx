import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { openSession } from "@/app/actions";
import { decodeSessionId } from "@/components/api/paths";

interface SessionLayoutProps {
  params: Promise<{ id: string }>;
  children: ReactNode;
}

/** Only here, before anything is streamed, can a missing session still set the status to 404. */
export default async function SessionLayout({ params, children }: SessionLayoutProps) {
  const opened = await openSession({ session_id: decodeSessionId((await params).id), messages: false });
  if (!opened.ok && (opened.code === "not_found" || opened.code === "bad_request")) notFound();
  return children;
}
