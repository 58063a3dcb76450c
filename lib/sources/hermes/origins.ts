/** What Hermes's `source` words mean. The set is open: an unknown word is a channel. */

const TERMINAL = new Set(["cli", "tui", "acp", "desktop", "local", "api_server"]);
const WEB = new Set(["webui", "fork"]);
const AUTOMATED = new Set(["cron", "webhook", "kanban", "batch"]);
const MESSAGING = `telegram discord slack email matrix wecom wecom_callback weixin whatsapp signal mattermost sms
  dingtalk feishu bluebubbles qqbot homeassistant yuanbao`.split(/\s+/);

/** hermes-webui's `session_source`. */
const GROUPS = new Map<string, string>([
  ...["cli", "tui", "acp"].map((origin) => [origin, "cli"] as const),
  ...["webui", "fork", "cron", "webhook", "kanban", "tool"].map((origin) => [origin, origin] as const),
  ...MESSAGING.map((origin) => [origin, "messaging"] as const),
  ["api_server", "api"],
]);

const LABELS = new Map([
  ...["cli", "tui", "acp", "sms"].map((origin) => [origin, origin.toUpperCase()] as const),
  ["webui", "WebUI"],
  ["api_server", "API"],
  ["whatsapp", "WhatsApp"],
]);

export const SUBAGENT = "subagent";

export function toOrigin(value: unknown): string | undefined {
  return (typeof value === "string" && value.trim().toLowerCase()) || undefined;
}

export const isWebOrigin = (origin: string) => WEB.has(origin);
export const isChannelOrigin = (origin: string) => !WEB.has(origin) && !TERMINAL.has(origin);
export const isAutomatedOrigin = (origin: string) => AUTOMATED.has(origin);
export const groupOf = (origin: string) => GROUPS.get(origin) ?? "other";

export function labelOf(origin: string): string {
  return LABELS.get(origin) ?? origin.charAt(0).toUpperCase() + origin.slice(1).replaceAll("_", " ");
}
