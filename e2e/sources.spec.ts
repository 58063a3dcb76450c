import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { openClawFileBuilder } from "@/lib/sources/openclaw/testing/builder";
import { openHandsBuilder } from "@/lib/sources/openhands/testing/builder";
import { expectNoSeriousFault } from "./support/axe";
import { expect, test } from "./support/test";

test("see what is read, then add a folder, switch one off and remove one", async ({ page, home, serve }) => {
  const usual = openClawFileBuilder(home);
  usual.start({ prompt: "Water the tomatoes", answer: "Done." });
  const index = join(usual.root, "agents", "main", "sessions", "sessions.json");
  writeFileSync(index, "{");
  const backup = openHandsBuilder(join(home, "backup"));
  backup.start({ prompt: "Count the birds", answer: "31" });
  await serve();
  const inSidebar = (title) => page.getByRole("link", { name: title });
  const rowOf = (text) => page.getByRole("main").getByRole("listitem").filter({ hasText: text }).first();

  await page.goto("/");
  await page.getByRole("link", { name: "Sources" }).first().click();
  for (const text of [usual.root, "1 session", "Scanned at", "1 unreadable file", index, "not valid JSON"]) {
    await expect(rowOf("OpenClaw")).toContainText(text);
  }
  await expect(rowOf("OpenHands")).toContainText("Folder not found");

  await test.step("a wrong path is refused in the form, and the right one is read", async () => {
    await page.getByRole("button", { name: "Add folder" }).click();
    const dialog = page.getByRole("dialog");
    await dialog.getByLabel("Agent").selectOption("OpenHands");
    await dialog.getByLabel("Name").fill("old-laptop");
    await dialog.getByLabel("Folder").fill("~/bakup");
    await page.keyboard.press("Enter");
    await expect(dialog.getByRole("alert")).toContainText("There is no folder at");
    await expectNoSeriousFault(page, "adding a folder");
    await dialog.getByLabel("Folder").fill("~/backup/.openhands");
    await page.keyboard.press("Enter");
    await expect(rowOf("old-laptop")).toContainText("1 session");
    await expect(inSidebar("Count the birds")).toBeVisible();
    await expectNoSeriousFault(page, "sources");
  });

  await test.step("a folder that is switched off stays off", async () => {
    await page.getByRole("switch", { name: "Read OpenClaw" }).press("Space");
    await expect(inSidebar("Water the tomatoes")).toBeHidden();
    await page.reload();
    await expect(rowOf("OpenClaw")).toContainText("Switched off");
    await page.getByRole("switch", { name: "Read OpenClaw" }).click();
    await expect(inSidebar("Water the tomatoes")).toBeVisible();
  });

  await test.step("removing can be undone", async () => {
    await page.getByRole("button", { name: "Remove old-laptop" }).click();
    await expect(inSidebar("Count the birds")).toBeHidden();
    await page.getByRole("button", { name: "Undo" }).click();
    await expect(inSidebar("Count the birds")).toBeVisible();
  });
});
