"use client";

import { Page } from "@/components/shell/page";
import { LoadFailure } from "@/components/ui/load-failure";

export default function ErrorPage({ error, retry }: { error: Error & { digest?: string }; retry: () => void }) {
  // Next replaces the message of an error from the server with a digest.
  const reason = error.digest ? "The terminal that runs Threadkeep says why. Your sessions are not affected." : error;
  return (
    <Page title="Something went wrong">
      <LoadFailure title="This page could not be shown" error={reason} onRetry={retry} />
    </Page>
  );
}
