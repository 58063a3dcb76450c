/** Cuts a text into pieces that can each be laid out within a frame, however large the whole is. */

export interface Piece {
  /** Where it starts in the whole text. */
  start: number;
  text: string;
  markdown: boolean;
  /** For a later part of a long table: the lines that began the table. */
  header?: string;
}

const PIECE_CHARS = 3_000;

/** One block of Markdown that is longer than this takes too long to parse, and is shown as it was typed. */
const BLOCK_CHARS = 16_000;

/** The time to parse a table grows faster than its length. */
const TABLE_ROWS = 50;

const LIST_ITEM = /^([-*+]|\d+[.)]) /;
const TABLE_RULE = /^\|?\s*:?-+:?\s*\|[-:|\s]*$/;
const FENCE = /^\s*(`{3,}|~{3,})(.*)/;

function isTrailSurrogate(code: number): boolean {
  return code >= 0xdc00 && code <= 0xdfff;
}

/** Pieces end at a line break, or failing that at a space, where there is one. */
export function plainPieces(text: string, offset = 0): Piece[] {
  const pieces: Piece[] = [];
  for (let start = 0; start < text.length; ) {
    const reach = text.slice(start, start + PIECE_CHARS);
    let end = start + reach.length;
    if (end < text.length) end = start + (reach.lastIndexOf("\n") + 1 || reach.lastIndexOf(" ") + 1 || reach.length);
    if (isTrailSurrogate(text.charCodeAt(end))) end += 1;
    pieces.push({ start: offset + start, text: text.slice(start, end), markdown: false });
    start = end;
  }
  return pieces;
}

/** A place where a piece may end. One inside a table carries the header that the next piece needs. */
interface Seam {
  offset: number;
  header?: string;
}

function* seamsOf(text: string): Generator<Seam> {
  let openFence: string | undefined;
  let table: { header: string; rows: number } | undefined;
  let above = "";
  let offset = 0;
  for (const line of text.split("\n")) {
    if (openFence || !line.includes("|")) table = undefined;
    if (table) {
      if (table.rows > 0 && table.rows % TABLE_ROWS === 0) yield { offset, header: table.header };
      table.rows += 1;
    } else if (!openFence) {
      if (LIST_ITEM.test(line) || (above.trim() === "" && /^\S/.test(line))) yield { offset };
      if (TABLE_RULE.test(line)) table = { header: `${above}\n${line}\n`, rows: 0 };
    }

    const [, fence, info = ""] = FENCE.exec(line) ?? [];
    if (!openFence) openFence = info.includes("`") ? undefined : fence;
    else if (fence?.startsWith(openFence) && info.trim() === "") openFence = undefined;
    above = line;
    offset += line.length + 1;
  }
  yield { offset: text.length };
}

/** Pieces end between blocks, list items or runs of table rows, so that each is good Markdown by itself. */
export function markdownPieces(text: string): Piece[] {
  const groups: Piece[][] = [];
  let from: Seam = { offset: 0 };
  let to = from;
  const close = () => {
    const piece = { start: from.offset, text: text.slice(from.offset, to.offset), markdown: true, header: from.header };
    if (piece.text) groups.push(piece.text.length > BLOCK_CHARS ? plainPieces(piece.text, piece.start) : [piece]);
    from = to;
  };
  for (const seam of seamsOf(text)) {
    if (to.header || seam.offset - from.offset > PIECE_CHARS) close();
    to = seam;
  }
  close();
  return groups.flat();
}
