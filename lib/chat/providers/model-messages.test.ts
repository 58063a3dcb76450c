import { expect, test } from "vitest";
import { toModelPrompt } from "./model-messages";

test("of the notices in a forked session, only a summary joins the system prompt", () => {
  const prompt = toModelPrompt([
    { role: "system", notice: "summary", content: "So far" },
    { role: "system", notice: "shell", content: "Output" },
    { role: "user", content: "Go on" },
  ]);
  expect(prompt).toEqual({
    system: "So far",
    messages: [{ role: "user", content: [{ type: "text", text: "Output\n\nGo on" }] }],
  });
});
