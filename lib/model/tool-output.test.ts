import { describe, expect, it } from "vitest";
import { toolOutputOf } from "./tool-output";

describe("toolOutputOf", () => {
  it.each([
    JSON.stringify({ output: "no such file", exit_code: 2, error: null }),
    JSON.stringify({ output: "no such file", metadata: { exit_code: 2, duration_seconds: 1 } }),
    "Exit code: 2\nWall time: 0.1 seconds\nOutput:\nno such file",
    "Chunk ID: 9f\nWall time: 0.0 seconds\nProcess exited with code 2\nOriginal token count: 3\nOutput:\nno such file",
  ])("finds the output and the exit code in %j", (text) => {
    expect(toolOutputOf(text)).toEqual({ text: "no such file", exitCode: 2, failed: true, fields: [] });
  });

  it("believes an exit code on the first line, and not one that the output mentions", () => {
    expect(toolOutputOf("Exit code 1\nboom").exitCode).toBe(1);
    expect(toolOutputOf("log:\nExit code 1")).toMatchObject({ exitCode: undefined, failed: false });
  });

  it("removes colours, cursor movement and links", () => {
    const text = "\x1b[1;32mok\x1b(B\x1b[m\x1b[?2004l \x1b]8;;file:///a\x07a\x1b]8;;\x1b\\";
    expect(toolOutputOf(text).text).toBe("ok a");
    expect(toolOutputOf(JSON.stringify({ output: text })).text).toBe("ok a");
  });

  it("keeps the rest of a JSON result, and sees an error in it", () => {
    expect(toolOutputOf('{"error":"denied"}')).toMatchObject({
      failed: true,
      fields: [{ name: "error", text: "denied" }],
    });
  });

  it("sees that a script failed", () => {
    expect(toolOutputOf("Script failed\nWall time 1 seconds\nOutput:\nrefused")).toMatchObject({
      text: "refused",
      failed: true,
    });
  });

  it("leaves a JSON file that was read as it is", () => {
    const text = '{\n  "error": "Something went wrong"\n}';
    expect(toolOutputOf(text)).toMatchObject({ text, failed: false });
  });

  it("leaves JSON that was cut short as text", () => {
    expect(toolOutputOf('{"output": "abc').text).toBe('{"output": "abc');
  });
});

it("an error is taken out of the tags around it", () => {
  expect(toolOutputOf("<tool_use_error>Read it first.</tool_use_error>")).toMatchObject({
    text: "Read it first.",
    failed: true,
  });
});
