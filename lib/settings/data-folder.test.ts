import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { diskWithRoomFor, watchingWrites } from "@/lib/faults/testing/writes";
import { scratchFolder } from "@/lib/testing/app";
import { checkWritable } from "./data-folder";

test("a full disk is named at start, with the folder, and nothing is left there", async () => {
  const folder = scratchFolder();

  const check = watchingWrites(diskWithRoomFor(0).write, async () => checkWritable(folder));
  await expect(check).rejects.toThrow(`${folder}. The disk is full.`);
  expect(readdirSync(folder)).toEqual([]);
});
