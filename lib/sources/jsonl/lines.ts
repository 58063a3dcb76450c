/** Splits bytes into JSON lines, holding one line at a time. */
import { LIMITS } from "@/lib/model/limits";
import { asFields, type Fields } from "../fields";
import { tryParseJson } from "../json-file";
import { blocksOf } from "./blocks";

/** `offset` is where the line starts, and `end` where the next one does. */
export type Line = { offset: number; end: number } & (
  | { entry: Fields; damage?: undefined }
  | { entry?: undefined; damage: string }
);

export interface LineOptions {
  /** The offset of a line. */
  from?: number;
  /** Only lines with this text are parsed and returned, which is many times faster. */
  containing?: string;
  maxLineBytes?: number;
}

const NEWLINE = 0x0a;
const DAMAGED = "A damaged entry was skipped.";

function entryIn(text: string): Fields | undefined {
  return text.startsWith("{") && text.endsWith("}") ? asFields(tryParseJson(text)) : undefined;
}

/** A writer that died within a line leaves no line break, so the next entry lands on the same line. */
function entryAtEndOf(text: string): Fields | undefined {
  let [depth, quoted] = [0, false];
  for (let at = text.length - 1; at > 0 && text.endsWith("}"); at--) {
    if (text[at] === '"') {
      let escapes = 0;
      while (text[at - 1 - escapes] === "\\") escapes++;
      if (escapes % 2 === 0) quoted = !quoted;
    } else if (!quoted && text[at] === "}") depth++;
    else if (!quoted && text[at] === "{" && --depth === 0) return entryIn(text.slice(at));
  }
  return undefined;
}

function parseLine(bytes: Buffer, offset: number, end: number): Line[] {
  // Trimming takes off a BOM and a carriage return too.
  const text = bytes.toString().trim();
  if (text === "") return [];
  const entry = entryIn(text);
  if (entry) return [{ offset, end, entry }];
  const survivor = entryAtEndOf(text);
  return [{ offset, end, damage: DAMAGED }, ...(survivor ? [{ offset, end, entry: survivor }] : [])];
}

/** Blank lines are left out. So is a last line without a line break, until it is a whole entry. */
export function* linesIn(blocks: Iterable<Buffer>, options: LineOptions = {}): Generator<Line, void> {
  const { from = 0, containing, maxLineBytes = LIMITS.lineBytes } = options;
  const needle = containing && Buffer.from(containing);
  let [offset, length] = [from, 0];
  let pieces: Buffer[] = [];

  function finishLine(end: number): Line[] {
    if (length > maxLineBytes) {
      const damage = `An entry of ${Math.ceil(length / 2 ** 20)} MB is too large to show.`;
      return needle ? [] : [{ offset, end, damage }];
    }
    const bytes = pieces.length === 1 && pieces[0] ? pieces[0] : Buffer.concat(pieces);
    return needle && !bytes.includes(needle) ? [] : parseLine(bytes, offset, end);
  }

  for (const block of blocks) {
    for (let start = 0; start < block.length; ) {
      const found = block.indexOf(NEWLINE, start);
      const piece = block.subarray(start, found < 0 ? block.length : found);
      length += piece.length;
      if (length > maxLineBytes) pieces = [];
      else pieces.push(piece);
      if (found < 0) break;
      yield* finishLine(offset + length + 1);
      [offset, length, pieces, start] = [offset + length + 1, 0, [], found + 1];
    }
  }
  const [last] = finishLine(offset + length);
  if (last?.entry) yield last;
}

/** The lines of a `.jsonl` or `.jsonl.zst` file. Leaving the loop early closes it. */
export function linesOf(path: string, options: LineOptions = {}): Generator<Line, void> {
  return linesIn(blocksOf(path, options.from), options);
}
