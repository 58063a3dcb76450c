import { expect, test } from "./support/test";

test("the demo opens in the browser", async ({ page, serve }) => {
  await serve({ demo: true });
  await page.goto("/");
  await expect(page.getByText("Billing audit before month end").first()).toBeVisible();
});
