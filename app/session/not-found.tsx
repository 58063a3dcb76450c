import { Page } from "@/components/shell/page";
import { SessionNotFound } from "@/components/shell/session-not-found";

export default function NotFound() {
  return (
    <Page title="Session not found">
      <SessionNotFound />
    </Page>
  );
}
