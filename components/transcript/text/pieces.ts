/** Cuts a text into pieces that can each be laid out within a frame, however large the whole is. */

export interface Piece {
  /** Where it starts in the whole text. */
  start: number;
  text: string;
  markdown: boolean;
}

const PIECE_CHARS = 3_000;

/** One block of Markdown that is longer than this takes too long to parse, and is shown as it was typed. */
const BLOCK_CHARS = 16_000;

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

/** The offsets of the lines that begin a top-level block, and then the end of the text. */
function* blockStarts(text: string): Generator<number> {
  let openFence: string | undefined;
  let afterBlank = false;
  let offset = 0;
  for (const line of text.split("\n")) {
    if (!openFence && afterBlank && /^\S/.test(line)) yield offset;
    const [, fence, info = ""] = FENCE.exec(line) ?? [];
    if (!openFence) openFence = info.includes("`") ? undefined : fence;
    else if (fence?.startsWith(openFence) && info.trim() === "") openFence = undefined;
    afterBlank = line.trim() === "";
    offset += line.length + 1;
  }
  yield text.length;
}

/** Pieces end between blocks, so that a table, a list item or a code block stays whole. */
export function markdownPieces(text: string): Piece[] {
  const groups: Piece[][] = [];
  let start = 0;
  let end = 0;
  const close = () => {
    const piece = text.slice(start, end);
    if (piece)
      groups.push(piece.length > BLOCK_CHARS ? plainPieces(piece, start) : [{ start, text: piece, markdown: true }]);
    start = end;
  };
  for (const next of blockStarts(text)) {
    if (next - start > PIECE_CHARS) close();
    end = next;
  }
  close();
  return groups.flat();
}
