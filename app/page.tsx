import { redirect } from "next/navigation";
import { sessionPath } from "@/components/api/paths";
import { Home } from "@/components/welcome/home";

export default async function HomePage({ searchParams }: { searchParams: Promise<{ session?: string | string[] }> }) {
  // The other form that hermes-webui's links have.
  const { session } = await searchParams;
  if (session && typeof session === "string") redirect(sessionPath(session));
  return <Home />;
}
