import type { Metadata } from "next";
import { NewChat } from "@/components/composer/new-chat";

export const metadata: Metadata = { title: "New chat" };

export default function New() {
  return <NewChat />;
}
