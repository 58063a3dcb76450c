import { setTimeout as delay } from "node:timers/promises";
import { AppError } from "@/lib/model/errors";
import type { SourceStatus } from "@/lib/model/status";
import { ownOrFind } from "@/lib/server/ownership";
import { startServer } from "@/lib/server/server";
import { parseSourceFlag, realEngineOptions } from "@/lib/settings/engine-options";
import { type ServerFlags, serverSettings } from "@/lib/settings/server-settings";

export interface ServeFlags extends ServerFlags {
  open: boolean;
  demo?: boolean;
  source?: string[];
}

/** Every change is journalled, so a worker that takes longer than this to stop is simply left behind. */
const SHUTDOWN_MS = 5_000;

function sourceLines(sources: SourceStatus[]): string[] {
  const found = sources.filter((source) => source.enabled && source.found);
  if (found.length === 0) return ["No agent history was found. To look around, start with --demo."];
  const width = Math.max(...found.map(({ agent }) => agent.length));
  return found.map(({ agent, path }) => `${agent.padEnd(width)}  ${path}`);
}

async function openBrowser(url: string): Promise<void> {
  const { default: open } = await import("open");
  const complain = () => console.error("No browser could be opened. Open the address above yourself.");
  await open(url).then((opener) => opener.on("error", complain), complain);
}

function untilSignalled(): Promise<void> {
  // The listeners stay: under npm, one Ctrl-C arrives twice.
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, resolve);
  });
}

export async function serve(flags: ServeFlags): Promise<void> {
  const signalled = untilSignalled();
  const demo = flags.demo ? (await import("@/lib/demo/demo")).createDemo() : undefined;
  const options = demo?.options ?? { ...realEngineOptions(), roots: (flags.source ?? []).map(parseSourceFlag) };
  const settings = serverSettings(flags, process.env, options.dataDir);

  const folder = await ownOrFind(options.dataDir);
  if ("server" in folder) {
    if (flags.open) await openBrowser(folder.server.url);
    throw new AppError("conflict", `Threadkeep is already running on ${options.dataDir}, at ${folder.server.url}`);
  }

  const { url, token, services, close } = await startServer(options, settings);
  folder.ownership.announce({ url, token });
  const lines = demo ? ["A demo history, removed when you stop."] : sourceLines(services.status().sources);
  console.log(`Threadkeep is at ${url}\n${lines.map((line) => `  ${line}`).join("\n")}`);
  if (flags.open) void openBrowser(url);

  await signalled;
  await Promise.race([close(), delay(SHUTDOWN_MS)]);
  folder.ownership.release();
  process.exit();
}
