"use client";

import { type SubmitEvent, useState } from "react";
import { decodeSessionId, sessionPath } from "@/components/api/paths";
import { PageSection } from "@/components/shell/page";
import { Badge } from "@/components/ui/badge";
import { Button, buttonClass } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import { Link } from "@/components/ui/link";
import { Spinner } from "@/components/ui/loading";
import type { Whereabouts } from "@/lib/model/organize";
import { PLACES, RestoreButton, useWhereabouts } from "./whereabouts";

/** An id, or an address of Threadkeep or hermes-webui that holds one. */
function idIn(text: string): string {
  const inAddress = /(?:\/session\/|[?&]session=)([^/?&#\s]+)/.exec(text)?.[1];
  return inAddress ? decodeSessionId(inAddress) : text.trim();
}

export function WhereSection() {
  const [draft, setDraft] = useState("");
  const [id, setId] = useState("");
  const { data, error, isLoading, refetch } = useWhereabouts(id);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (idIn(draft) === id) void refetch();
    else setId(idIn(draft));
  }

  return (
    <PageSection title="Where did my session go?">
      <form className="flex gap-2" onSubmit={submit}>
        <Input
          aria-label="Session id or link"
          placeholder="Paste its id or a link to it"
          className="flex-1"
          autoCapitalize="none"
          spellCheck={false}
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
        />
        <Button type="submit" disabled={!draft.trim()}>
          Find
        </Button>
      </form>
      <div role="status">
        {isLoading && <Spinner className="mt-3" />}
        {error ? <p className="mt-3 text-danger">{error.message}</p> : data && <Answer found={data} />}
      </div>
    </PageSection>
  );
}

function Answer({ found }: { found: Whereabouts }) {
  const { session_id, title, answers, opens, parent_session_id } = found;
  const href = parent_session_id ? sessionPath(parent_session_id, { panes: [session_id] }) : sessionPath(session_id);
  return (
    <div className="mt-3 flex flex-wrap items-start gap-3 rounded-lg border p-3">
      <div className="min-w-0 flex-1 basis-64 space-y-1.5">
        <p className="truncate font-medium">{title ?? session_id}</p>
        {answers.map(({ place, text }) => (
          <p key={text} className="wrap-anywhere text-muted">
            <Badge className="mr-2">{PLACES[place]}</Badge>
            {text}
          </p>
        ))}
      </div>
      <RestoreButton found={found} />
      {opens && (
        <Link href={href} className={buttonClass()}>
          Open
        </Link>
      )}
    </div>
  );
}
