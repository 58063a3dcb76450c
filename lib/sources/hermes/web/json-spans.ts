/**
 * Finds where the parts of a JSON text begin and end, without parsing them. That is how a sidecar's metadata is read
 * without its transcript, and how one value is replaced while every other stays as it was written.
 */

const STRUCTURE = /["{}[\],]/g;
const NOT_SPACE = /\S/g;

function find(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex - 1 : text.length;
}

function closingQuote(text: string, opening: number): number {
  for (let quote = text.indexOf('"', opening + 1); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - backslashes - 1] === "\\") backslashes += 1;
    if (backslashes % 2 === 0) return quote;
  }
  return text.length;
}

/** The comma or bracket that ends the item at `start`; the text's length if it is cut short. */
function endOfItem(text: string, start: number): number {
  let depth = 0;
  for (let at = find(STRUCTURE, text, start); at < text.length; at = find(STRUCTURE, text, at + 1)) {
    const character = text[at];
    if (character === '"') at = closingQuote(text, at);
    else if (character === "{" || character === "[") depth += 1;
    else if (depth === 0) return at;
    else if (character !== ",") depth -= 1;
  }
  return text.length;
}

/** The start of an object's text, closed just before the member `key`. Undefined if that is not reached. */
export function objectBefore(text: string, key: string): string | undefined {
  let separator = find(NOT_SPACE, text, 0);
  if (text[separator] !== "{") return undefined;
  for (;;) {
    separator = endOfItem(text, separator + 1);
    if (text[separator] !== ",") return undefined;
    if (text.startsWith(`"${key}"`, find(NOT_SPACE, text, separator + 1))) return `${text.slice(0, separator)}}`;
  }
}

/** The text of each item of an array, or each member of an object. `text` must be valid JSON. */
export function itemsOf(text: string): string[] {
  const items: string[] = [];
  let separator = find(NOT_SPACE, text, 0);
  do {
    const start = separator + 1;
    separator = endOfItem(text, start);
    items.push(text.slice(start, separator).trim());
  } while (text[separator] === ",");
  return items.filter(Boolean);
}

/** The two halves of one of an object's members. */
export function splitMember(member: string): [key: string, valueText: string] {
  const keyEnd = closingQuote(member, 0) + 1;
  return [JSON.parse(member.slice(0, keyEnd)), member.slice(member.indexOf(":", keyEnd) + 1).trimStart()];
}
