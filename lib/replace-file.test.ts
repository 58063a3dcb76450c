import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { replaceFile } from "./replace-file";
import { scratchFolder } from "./testing/app";

test.skipIf(process.platform === "win32")("a linked file is replaced where it is, and closed to other users", () => {
  const folder = scratchFolder();
  const [link, file] = [join(folder, "link"), join(folder, "file")];
  writeFileSync(file, "old");
  chmodSync(file, 0o644);
  symlinkSync(file, link);

  replaceFile(link, "new");
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(readFileSync(file, "utf8")).toBe("new");
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readdirSync(folder)).toEqual(["file", "link"]);
});
