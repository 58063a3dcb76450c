import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { chat, TestHome } from "@/lib/sources/hermes/testing/home";
import { expect, test } from "./support/test";

test("a running hermes-webui is named on the page before anything is changed", async ({ home, serve, page }) => {
  const hermes = new TestHome(join(home, ".hermes")).webSession("web", chat("web"));
  writeFileSync(join(hermes.root, "webui.pid"), `${process.pid}\n`);
  await serve();
  await page.goto("/session/web");
  await expect(page.getByText("web 3")).toBeVisible();

  const notices = page.getByRole("region", { name: "Notices" });
  await expect(notices).toContainText("hermes-webui is running on this home");
  await notices.getByRole("button", { name: "Dismiss" }).click();
  await expect(notices).toBeEmpty();
});
