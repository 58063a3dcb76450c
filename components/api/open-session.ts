import { useQuery } from "@tanstack/react-query";
import { usePathname } from "next/navigation";
import type { SessionDetail } from "@/lib/model/session";
import { sessionIdOf } from "./paths";
import { sessionFactsQuery } from "./session-queries";

/** The session that the address names. Its own id can differ, because any segment of a chain opens all of it. */
export function useOpenSession(): { id?: string; session?: SessionDetail } {
  const id = sessionIdOf(usePathname());
  const { data, isError } = useQuery({ ...sessionFactsQuery(id ?? ""), enabled: id !== undefined });
  const session = isError ? undefined : data;
  return { id: session?.session_id ?? id, session };
}
