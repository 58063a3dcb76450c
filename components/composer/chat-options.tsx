import { FoldVertical, KeyRound, X } from "lucide-react";
import { postJson } from "@/components/api/http";
import { useFormAction } from "@/components/settings/form-action";
import { SecretBadge } from "@/components/settings/secret-badge";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Input, Select } from "@/components/ui/field";
import { IconButton } from "@/components/ui/icon-button";
import { Labelled } from "@/components/ui/labelled";
import { API_KEY, type ChatSettings, type ChatState } from "@/lib/model/chat";
import type { SessionDetail } from "@/lib/model/session";
import { useChatAction } from "./queries";

interface ChatOptionsProps {
  session: SessionDetail;
  chat: ChatState;
  settings: ChatSettings;
  onClose: () => void;
}

/** What one session has of its own. A fork gets a copy of all of it. */
export function ChatOptions({ session, chat, settings, onClose }: ChatOptionsProps) {
  const act = useChatAction(session.session_id);
  function compact() {
    onClose();
    void act("Could not compact", "/api/session/compress");
  }
  return (
    <Dialog title="Chat options" onClose={onClose}>
      <div className="divide-y *:py-4 *:first:pt-1 *:last:pb-0">
        <ModelForm id={session.session_id} chat={chat} settings={settings} onSaved={onClose} />
        <Secrets id={session.session_id} chat={chat} />
        <div className="flex items-center gap-3">
          <p className="flex-1 text-muted">
            Summarise the older messages for the model. You can still read all of them.
          </p>
          <Button disabled={chat.active_stream_id !== null || session.message_count === 0} onClick={compact}>
            <FoldVertical className="size-3.5" /> Compact
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

function ModelForm({
  id,
  chat,
  settings,
  onSaved,
}: { id: string; onSaved: () => void } & Pick<ChatOptionsProps, "chat" | "settings">) {
  const { submit, failure } = useFormAction(async ({ provider, model }) => {
    await postJson("/api/session/model", { session_id: id, provider: provider || null, model: model || null });
    onSaved();
  });
  return (
    <form onSubmit={submit}>
      <div className="flex items-end gap-2 max-sm:flex-wrap max-sm:*:first:basis-full">
        <Labelled label="Provider">
          <Select name="provider" defaultValue={chat.provider ?? ""}>
            <option value="">Default ({settings.default_provider})</option>
            {settings.providers.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Labelled>
        <Labelled label="Model">
          <Input name="model" defaultValue={chat.model ?? ""} placeholder="The provider's" />
        </Labelled>
        <Button type="submit">Save</Button>
      </div>
      {failure}
    </form>
  );
}

function Secrets({ id, chat }: { id: string; chat: ChatState }) {
  const { submit, run, failure } = useFormAction(async ({ name, value }) => {
    const isKey = !name || name === API_KEY;
    const fields = isKey ? { api_key: value || null } : { secrets: { [name]: value || null } };
    await postJson("/api/session/secrets", { session_id: id, ...fields });
  });
  return (
    <section aria-label="Key and secrets" className="space-y-3">
      <div>
        <h3 className="font-medium">Key and secrets</h3>
        <p className="text-muted">They are stored encrypted, never shown again, and masked in this transcript.</p>
      </div>
      {chat.secrets.length > 0 && (
        <ul className="divide-y rounded-lg border">
          {chat.secrets.map(({ name, state }) => (
            <li key={name} className="flex items-center gap-2 py-1 pr-1 pl-2.5">
              <KeyRound className="size-3.5 text-faint" />
              <span className="flex-1 truncate font-mono text-xs">{name}</span>
              <SecretBadge state={state} />
              <IconButton size="sm" icon={X} label={`Remove ${name}`} onClick={() => run({ name })} />
            </li>
          ))}
        </ul>
      )}
      <form onSubmit={submit} className="flex items-end gap-2">
        <Labelled label="This session's API key">
          <Input required name="value" type="password" autoComplete="off" placeholder="Overrides the provider's" />
        </Labelled>
        <Button type="submit">Set key</Button>
      </form>
      <form onSubmit={submit} className="flex items-end gap-2">
        <Labelled label="Secret name">
          <Input required name="name" autoComplete="off" placeholder="TEAM_TOKEN" />
        </Labelled>
        <Labelled label="Secret value">
          <Input required name="value" type="password" autoComplete="off" />
        </Labelled>
        <Button type="submit">Add</Button>
      </form>
      {failure}
    </section>
  );
}
