/** Everything that the engine can be asked to do. Each feature brings its own table. */
import type { z } from "zod";
import { chatCommands } from "@/lib/chat/commands";
import { keepingCommands } from "@/lib/keeping/commands";
import { organizeCommands } from "@/lib/organize/commands";
import { rootCommands } from "@/lib/roots/commands";
import { sessionCommands } from "@/lib/sessions/commands";
import { transferCommands } from "@/lib/transfer/commands";
import { indexCommands } from "./index-commands";

export const commands = {
  ...indexCommands,
  ...sessionCommands,
  ...chatCommands,
  ...transferCommands,
  ...keepingCommands,
  ...organizeCommands,
  ...rootCommands,
};

type Commands = typeof commands;
export type CommandName = keyof Commands;
export type CommandInput<Name extends CommandName> = z.input<Commands[Name]["schema"]>;
export type CommandOutput<Name extends CommandName> = Awaited<ReturnType<Commands[Name]["run"]>>;
