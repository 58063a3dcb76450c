/** The `threadkeep` command. Bundled as `dist/main.js`. */
import { Command, Option } from "commander";
import { toFailure } from "@/lib/model/errors";
import { version } from "@/package.json";

const program = new Command("threadkeep")
  .description("Browse, search and keep the history that AI agents leave on disk.")
  .version(version)
  .option("--port <number>", "port to listen on; 0 takes any free one")
  .option("--host <address>", "address to listen on; any but loopback needs THREADKEEP_PASSWORD")
  .option("--source <kind=path>", "also read this folder; may be repeated", (value, earlier: string[] = []) => [
    ...earlier,
    value,
  ])
  .addOption(new Option("--demo", "serve a generated history from a temporary folder").conflicts("source"))
  .option("--no-open", "do not open the browser")
  .action(async (flags) => (await import("./serve")).serve(flags));

try {
  await program.parseAsync();
} catch (error) {
  console.error(toFailure(error).error);
  process.exitCode = 1;
}
