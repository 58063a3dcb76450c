import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";

export function filesBelow(folder: string): string[] {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

/** Another process does the reading, because opening a database's file here would drop this one's locks on it. */
export function filesContaining(folder: string, text: string): string[] {
  const script = `const [text, ...paths] = process.argv.slice(1);
    console.log(JSON.stringify(paths.filter((path) => require("node:fs").readFileSync(path).includes(text))));`;
  return JSON.parse(execFileSync(process.execPath, ["-e", script, text, ...filesBelow(folder)], { encoding: "utf8" }));
}

/** The text of every file in a folder that holds no database. */
export function snapshotOf(folder: string): Record<string, string> {
  return Object.fromEntries(filesBelow(folder).map((path) => [relative(folder, path), readFileSync(path, "utf8")]));
}
