import { join } from "node:path";
import { SessionLog, toolUse } from "@/lib/sources/claude-code/testing/session-log";
import { chat, EPOCH, toolCall, turns } from "@/lib/sources/hermes/testing/home";
import { expectNoSeriousFault } from "./support/axe";
import { expect } from "./support/test";
import { messageAt, test, transcriptOf } from "./support/transcript";

const PIXEL = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==";

const exchange = (name, input, output) => [
  { role: "assistant", content: "", tool_calls: [toolCall("call", name, input)] },
  { role: "tool", tool_call_id: "call", content: output },
];

test("Markdown is drawn, tags are shown as typed, and code is coloured and copied", async ({
  page,
  context,
  hermes,
  serve,
}) => {
  const reply =
    "## Plan\n\n<rules>\nkeep **all**\n</rules>\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```ts\nconst total = 1;\n```";
  hermes.webSession("web", turns(["use <rules>x</rules> in __init__", reply]));
  await serve();
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto("/session/web");

  await expect(page.getByRole("heading", { level: 1, name: "Title of web" })).toBeVisible();
  await expect(messageAt(page, 0)).toContainText("use <rules>x</rules> in __init__");
  await expect(page.getByRole("heading", { name: "Plan" })).toBeVisible();
  await expect(messageAt(page, 1)).toContainText("<rules> keep all </rules>");
  await expect(page.getByRole("cell", { name: "2" })).toBeVisible();
  await expect(page.locator("pre span", { hasText: "const" })).toHaveAttribute("style", /keyword/);

  await page.getByRole("button", { name: "Copy code" }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe("const total = 1;");
});

test("an embedded image shows, and a remote one is a link that is never fetched", async ({ page, hermes, serve }) => {
  const image = (url) => ({ type: "image_url", image_url: { url } });
  // The remote address is this very server, so that a fault here could reach nothing else.
  const content = (url) => [{ type: "text", text: "Look" }, image(PIXEL), image(`${url}/a.png`)];
  const server = await serve();
  hermes.webSession("web", turns([content(server.url), `![chart](${server.url}/b.png) [run](javascript:void(0))`]));
  const requested = [];
  page.on("request", (request) => requested.push(request.url()));
  await expect.poll(async () => (await server.get("/api/session", { session_id: "web" })).status).toBe(200);
  await page.goto("/session/web");

  await expect(page.getByRole("img", { name: "Attached picture" })).toHaveAttribute("src", PIXEL);
  await expect(page.getByRole("link", { name: "chart" })).toHaveAttribute("href", /b\.png$/);
  await expect(transcriptOf(page).getByRole("link")).toHaveCount(2);
  expect(requested.filter((url) => /\/[ab]\.png$/.test(url))).toEqual([]);
});

test("a call is one line, and opens as a command, a diff or a checklist", async ({ page, hermes, serve }) => {
  const todos = [
    { content: "Find the leak", status: "completed" },
    { content: "Plug it", status: "in_progress" },
  ];
  hermes.agentSession("cli", "cli", [
    { role: "user", content: "Mend it" },
    { role: "tool", tool_call_id: "lost", content: "from a call that is gone" },
    ...exchange(
      "terminal",
      { command: "make test" },
      JSON.stringify({ output: "\x1b[31m1 failing\x1b[0m", exit_code: 2 }),
    ),
    ...exchange("patch", { path: "pool.py", old_string: "open()\nwait()", new_string: "open()\nclose()" }, "Patched"),
    ...exchange("todo", { todos }, "Noted"),
    { role: "assistant", content: "Mended.", reasoning: "First thought\n\nSecond thought" },
  ]);
  await serve();
  await page.goto("/session/cli");

  await expect(messageAt(page, 1)).toContainText("from a call that is gone");
  await expect(page.getByText("1 failing")).toBeHidden();
  await page.getByRole("button", { name: "terminal make test exit 2" }).click();
  await expect(messageAt(page, 2).getByText("1 failing", { exact: true })).toBeVisible();

  await page.getByRole("button", { name: "patch pool.py" }).click();
  await expect(page.getByRole("deletion")).toHaveText("wait()");
  await expect(page.getByRole("insertion")).toHaveText("close()");

  await page.getByRole("button", { name: "1 of 2 done" }).click();
  await expect(page.getByRole("listitem").filter({ hasText: "Plug it" }).getByRole("img")).toHaveAccessibleName(
    "In progress",
  );

  await expect(page.getByText("Second thought")).toBeHidden();
  await page.getByRole("button", { name: "Reasoning" }).click();
  await expect(page.getByText("Second thought")).toBeVisible();
});

test("injected text is folded and not the user's, and a damaged entry leaves a mark", async ({ page, home, serve }) => {
  const log = SessionLog.start(join(home, ".claude"), { cwd: "/srv/shop" });
  log.user("House rules\nNever push on Fridays", { isMeta: true }).user("Rename the flag");
  log.reply([toolUse("edit", "Edit", { file_path: "/srv/shop/lib/flags.ts", old_string: "old", new_string: "new" })]);
  log.result("edit", "<tool_use_error>Read it first.</tool_use_error>", {}, { is_error: true });
  log.raw('{"type": "assis\n');
  log.answer("I will read it first.");
  await serve();
  await page.goto(`/session/${log.id}`);
  const transcript = transcriptOf(page);

  await expect(page.getByRole("heading", { level: 1, name: "Rename the flag" })).toBeVisible();
  await expect(transcript.getByText("You", { exact: true })).toHaveCount(1);
  await expect(transcript.getByText("Never push on Fridays")).toBeHidden();
  await transcript.getByRole("button", { name: "Added context" }).click();
  await expect(transcript.getByText("Never push on Fridays")).toBeVisible();

  await transcript.getByRole("button", { name: "Edit lib/flags.ts failed" }).click();
  await expect(transcript.getByRole("insertion")).toHaveText("new");
  await expect(transcript.getByText("Read it first.", { exact: true })).toBeVisible();
  await expect(transcript).toContainText(/(damaged|could not be read).*I will read it first/);
  await expectNoSeriousFault(page, "opened tools");
});

test("Markdown that is too long or too deep to parse leaves the session readable", async ({ page, hermes, serve }) => {
  const long = Array.from({ length: 400 }, (_, index) => `Paragraph ${index}. ${"word ".repeat(20)}`).join("\n\n");
  hermes.webSession("web", turns(["Nest", `${">".repeat(5_000)} deep\n\n${"> ".repeat(1_500)}less so`, "Go on", long]));
  await serve();
  await page.goto("/session/web");

  await expect(page.getByText("Paragraph 399.")).toBeHidden();
  await page.getByRole("button", { name: "Show more" }).click();
  await expect(page.locator("p", { hasText: "Paragraph 399." })).toBeAttached();
  await page.keyboard.press("g");
  await expect(messageAt(page, 1)).toContainText("deep");
});

test("Truncate here keeps the message, and Undo brings the rest back", async ({ page, hermes, serve }) => {
  hermes.webSession("web", chat("line", 6));
  await serve();
  await page.goto("/session/web");

  await messageAt(page, 1).hover();
  await messageAt(page, 1).getByRole("button", { name: "Truncate here" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Truncate" }).click();
  await expect(transcriptOf(page).getByRole("article")).toHaveText([/line 0/, /line 1/]);

  await page.getByRole("button", { name: "Undo" }).click();
  await expect(transcriptOf(page).getByRole("article")).toHaveCount(6);
});

test("Fork here at the 80th of 100 messages takes exactly the first 80", async ({ page, hermes, serve }) => {
  hermes.webSession("web", chat("line", 100));
  const server = await serve();
  // Only the end, which comes with the page, is ever loaded.
  await page.route(/session_id=web&msg_from=/, (route) => route.abort());
  await page.goto("/session/web?at=76");

  await messageAt(page, 79).hover();
  await messageAt(page, 79).getByRole("button", { name: "Fork here" }).click();
  await expect(page.getByText("Forked from")).toContainText("Title of web");

  const session_id = new URL(page.url()).pathname.split("/").at(-1);
  const { messages } = (await server.get("/api/session", { session_id })).body.session;
  expect(messages.map(({ content }) => content)).toEqual(chat("line", 80).map(({ content }) => content));
});

test("a read-only session says why, and offers a fork but no cut", async ({ page, hermes, serve }) => {
  hermes.agentSession("channel", "telegram", chat("line"));
  const server = await serve();
  const { refused } = (await server.get("/api/session", { session_id: "channel" })).body.session;
  await page.goto("/session/channel");

  await expect(page.getByText(refused.chat)).toBeVisible();
  await expect(messageAt(page, 0).getByRole("button", { name: "Fork here" })).toBeAttached();
  await expect(page.getByRole("button", { name: "Truncate here" })).toHaveCount(0);
  await page.getByRole("button", { name: "Fork", exact: true }).click();
  await expect(page.getByText("Forked from")).toBeVisible();
});

test("a session that is deleted while open says so", async ({ page, hermes, serve }) => {
  hermes.webSession("web", chat("line"));
  const server = await serve();
  await page.goto("/session/web");
  await expect(messageAt(page, 3)).toBeVisible();

  await server.post("/api/session/delete", { session_id: "web" });
  await expect(page.getByRole("heading", { name: "This session is no longer here" })).toBeVisible();
});

test("an open session follows its agent into a new id", async ({ page, hermes, serve }) => {
  hermes.agentSession("first", "cli", chat("before"));
  await serve();
  await page.goto("/session/first");
  await expect(messageAt(page, 3)).toBeVisible();

  hermes.rotate("first", "second", chat("after", 2, EPOCH + 1_000));
  await expect(page).toHaveURL(/\/session\/second/);
  await expect(transcriptOf(page).getByText("after 1")).toBeVisible();
});
