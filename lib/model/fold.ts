/** How search compares text. The index, the server's check of a hit and the browser's highlight all go by this. */

export const NON_ASCII_RUN = /[^\0-\x7f]+/g;

/** Scripts written without spaces. In them, a word can start and end at any character. */
export const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]/u;

const IGNORED = /[\u0300-\u036f]|\ufe0f|\u00ad/g;
/** Letters that Unicode does not decompose, though people type them without their stroke. */
const PLAIN: Record<string, string> = { ß: "ss", ς: "σ", ø: "o", ł: "l", đ: "d", ı: "i", "’": "'", "‘": "'" };
const HAS_PLAIN = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");

export function foldRun(run: string): string {
  const plain = run.normalize("NFKD").toLowerCase().replace(IGNORED, "").normalize("NFC");
  return plain.replace(HAS_PLAIN, (letter) => PLAIN[letter] ?? letter);
}

/** Lower case, without accents. Punctuation stays. */
export function fold(text: string): string {
  return text.replace(NON_ASCII_RUN, foldRun).toLowerCase();
}

/** Returns a function that turns an offset into `fold(text)` back into one into `text`. */
export function unfolder(text: string): (offset: number) => number {
  const shifts: { from: number; by: number }[] = [];
  let by = 0;
  for (const { 0: run, index: runStart } of text.matchAll(NON_ASCII_RUN)) {
    if (foldRun(run).length === run.length) continue;
    for (const { 0: letter, index } of run.matchAll(/\P{M}\p{M}*|\p{M}+/gu)) {
      const shrunk = letter.length - foldRun(letter).length;
      if (shrunk === 0) continue;
      by += shrunk;
      shifts.push({ from: runStart + index + letter.length - by, by });
    }
  }
  return (offset) => offset + (shifts.findLast((shift) => shift.from <= offset)?.by ?? 0);
}
