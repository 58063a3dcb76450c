import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { markdownPieces, plainPieces } from "./pieces";

const fragments = fc.constantFrom(
  "\n",
  "\n\n",
  "```",
  "word ".repeat(300),
  "😀".repeat(2_001),
  "x",
  "a|b\n-|-\n",
  "1|2\n".repeat(40),
  "  - item\n",
);
const texts = fc.array(fragments, { maxLength: 40 }).map((parts) => parts.join(""));

describe.each([plainPieces, markdownPieces])("%o", (split) => {
  it("loses nothing, splits no character and makes no huge piece", () => {
    fc.assert(
      fc.property(texts, (text) => {
        const pieces = split(text);
        expect(pieces.map((piece) => piece.text).join("")).toBe(text);
        for (const piece of pieces) {
          expect(text.startsWith(piece.text, piece.start)).toBe(true);
          expect(piece.text.isWellFormed()).toBe(true);
          expect(piece.text.length).toBeLessThanOrEqual(16_000);
        }
      }),
    );
  });
});

describe("markdownPieces", () => {
  it("keeps a code block whole across its blank lines and shorter fences", () => {
    const code = `\`\`\`\`md\n${"line\n\n```\n\n".repeat(600)}\`\`\`\`\n\n`;
    expect(markdownPieces(`Before\n\n${code}After`).map((piece) => piece.text)).toEqual(["Before\n\n", code, "After"]);
  });

  it("cuts a long table into tables with the same header", () => {
    const header = "| a | b |\n|:--|--:|\n";
    const pieces = markdownPieces(header + "| 1 | 2 |\n".repeat(120));
    expect(pieces.map((piece) => (piece.header ?? "") + piece.text)).toEqual(
      [50, 50, 20].map((rows) => header + "| 1 | 2 |\n".repeat(rows)),
    );
  });

  it("cuts a long list between its items", () => {
    const pieces = markdownPieces("- an item\n  that goes on\n".repeat(2_000));
    expect(pieces.every(({ markdown, text }) => markdown && text.startsWith("- an item"))).toBe(true);
  });

  it("gives up on Markdown only for the block that is too large", () => {
    const pieces = markdownPieces(`# Title\n\n${"log line\n".repeat(5_000)}\n**End**`);
    expect(pieces.filter((piece) => piece.markdown).map((piece) => piece.text)).toEqual(["# Title\n\n", "**End**"]);
  });
});
