/** Short sessions from a week of programming. */
import { code, days, hours, paragraphs, patch, readFile, reply, type Story, table, terminal, user } from "../script";

export const everydayCode: Story[] = [
  {
    title: "Release notes for 2.8",
    source: "webui",
    project: "storefront",
    minutesAgo: 95,
    steps: [
      user("Draft release notes from everything since v2.7.0. They are for shop owners, so leave out the internals."),
      terminal(
        "git log v2.7.0.. --no-merges --format=%s",
        "Offer a third carrier\nShow gift card balance\nKeep the cart when a session expires\nBump the linter\nFix VAT on partial refunds",
      ),
      reply(`## Storefront 2.8

**New**
- Customers see their gift card balance at checkout.
- A third carrier, with pickup points in twelve countries.

**Fixed**
- A cart is no longer emptied when the customer is signed out.
- Partial refunds return the right share of VAT.`),
      user("Say that older refunds are not corrected."),
      reply("Added: *Refunds made before this release are unchanged. The VAT report lists those that are affected.*"),
    ],
  },
  {
    title: "Flaky date test on the last of the month",
    source: "cli",
    project: "billing",
    minutesAgo: hours(3),
    steps: [
      user("renewal.test.ts fails in CI about once a month and never on my laptop."),
      readFile("src/renewal.ts", "const next = new Date(start);\nnext.setMonth(next.getMonth() + 1);"),
      terminal(`node -p "const d = new Date('2025-01-31'); d.setMonth(1); d"`, "2025-03-03T00:00:00.000Z"),
      patch("src/renewal.ts", "next.setMonth(next.getMonth() + 1);", "const next = addMonths(start, 1);"),
      reply(
        "The test is right and the code is wrong. `setMonth` overflows, so a plan that starts on 31 January renews on 3 March. `addMonths` stops at the last day of the month. I also fixed the test's clock to the 31st, so it no longer depends on the day it runs.",
      ),
    ],
  },
  {
    title: "Type-safe webhook events",
    source: "webui",
    project: "billing",
    model: "gpt-5",
    minutesAgo: days(1),
    steps: [
      user("How do I make the compiler complain when we add a webhook event and forget its handler?"),
      reply(
        paragraphs(
          "Use a mapped type, so that the table must have one key for each event:",
          code(
            "ts",
            `type Handlers = {
  [E in WebhookEvent as E["type"]]: (event: E) => Promise<void>;
};

const handlers: Handlers = {
  "invoice.paid": ({ invoice }) => markPaid(invoice.id),
  "invoice.failed": ({ invoice, reason }) => startDunning(invoice.id, reason),
};`,
          ),
          "A new member of the union is now an error until it is handled, and each handler gets its own event type.",
        ),
      ),
    ],
  },
  {
    title: "Shrink the Docker image",
    source: "tui",
    project: "storefront",
    minutesAgo: days(1) + hours(2),
    steps: [
      user("The image is 1.4 GB. What is in there?"),
      terminal(
        "docker history storefront --format '{{.Size}}\\t{{.CreatedBy}}' | head -3",
        "612MB\tRUN npm ci\n388MB\tCOPY . .\n402MB\tFROM node:22",
      ),
      terminal("docker build -qt storefront . && docker images storefront --format '{{.Size}}'", "187MB", {
        seconds: 71,
      }),
      reply(
        paragraphs(
          "It is **187 MB** with a second stage and a `.dockerignore`.",
          table(
            ["Layer", "Before", "After"],
            ["Base image", "402 MB", "78 MB"],
            ["Dependencies", "612 MB", "96 MB"],
            ["Source and `.git`", "388 MB", "13 MB"],
          ),
        ),
      ),
    ],
  },
  {
    title: "Focus is lost when the cart drawer closes",
    source: "webui",
    project: "storefront",
    minutesAgo: days(2),
    steps: [
      user("After closing the cart with Escape, Tab starts again from the top of the page."),
      patch("src/cart/drawer.tsx", "{open && <dialog open>", "<dialog ref={dialog} onClose={onClose}>"),
      reply(
        "The drawer was removed from the page while it held the focus. It now stays mounted and opens with `showModal()`, so the browser returns the focus to the cart button by itself.",
      ),
    ],
  },
  {
    title: "Deduplicate the customer export",
    source: "cli",
    project: "billing",
    minutesAgo: days(3),
    steps: [
      user("customers.csv has the same people under different capitalisation. Keep the newest row of each."),
      terminal("python dedupe.py customers.csv", "18,402 rows in, 17,115 rows out", { seconds: 1.4 }),
      reply(
        paragraphs(
          "1,287 duplicates are gone. The original file is untouched.",
          code(
            "python",
            `rows = pd.read_csv(path, parse_dates=["updated_at"])
rows["key"] = rows.email.str.strip().str.casefold()
newest = rows.sort_values("updated_at").drop_duplicates("key", keep="last")
newest.drop(columns="key").to_csv("customers.clean.csv", index=False)`,
          ),
        ),
      ),
    ],
  },
  {
    title: "Recover a commit lost in a rebase",
    source: "cli",
    project: "storefront",
    minutesAgo: days(5),
    steps: [
      user("I dropped the wrong commit in an interactive rebase. It had the new address form."),
      terminal("git reflog --grep-reflog=address -1", "c52a9f0 HEAD@{7}: commit: Rename address fields"),
      terminal("git cherry-pick c52a9f0", "[checkout 71de0b4] Rename address fields\n 4 files changed"),
      reply("It was still in the reflog, and is back on your branch as `71de0b4`, without conflicts."),
    ],
  },
  {
    title: "Borrow checker and the image cache",
    source: "webui",
    project: "thumbnailer",
    model: "gpt-5",
    minutesAgo: days(9),
    steps: [
      user("Why can't I return `self.cache.get(key)` and insert on a miss in the same function?"),
      reply(
        paragraphs(
          "A returned reference keeps the map borrowed for the whole function, on every path. The entry API does both in one borrow:",
          code(
            "rust",
            `fn thumbnail(&mut self, key: Key) -> &Image {
    self.cache.entry(key).or_insert_with_key(|key| render(key))
}`,
          ),
        ),
      ),
    ],
  },
  {
    title: "Try moving the admin pages to GraphQL",
    source: "webui",
    project: "storefront",
    archived: true,
    minutesAgo: days(34),
    steps: [
      user("Would GraphQL simplify the admin pages?"),
      reply("Not much. 19 of the 22 pages make one request, and the other three could share a single new route."),
    ],
  },
  {
    title: "Scratch: regex for order numbers",
    source: "webui",
    deleted: true,
    minutesAgo: days(1) + hours(5),
    steps: [
      user("Regex for order numbers like SF-2025-004211?"),
      reply("`^SF-\\d{4}-\\d{6}$`. Drop the anchors to find them inside longer text."),
    ],
  },
];
