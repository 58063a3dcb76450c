/** What counts as a word. The index and every query go through here, so they cannot disagree. */
import { stripVTControlCharacters } from "node:util";
import { type Message, textOf } from "@/lib/model/message";

const NON_ASCII = /[^\0-\x7f]/;
const NON_ASCII_RUN = /[^\0-\x7f]+/g;
const ACCENTS = /[\u0300-\u036f]|\ufe0f|\u00ad/g;
const UNDECOMPOSED: Record<string, string> = { ß: "ss", ς: "σ", ø: "o", ł: "l", đ: "d", ı: "i", "’": "'", "‘": "'" };
const UNDECOMPOSED_PATTERN = new RegExp(`[${Object.keys(UNDECOMPOSED).join("")}]`, "g");

/** Scripts written without spaces. Each character is indexed as a word, and a longer word is sought as a phrase. */
export const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]/u;
const EACH_UNSPACED = new RegExp(UNSPACED, "gu");
const NOT_A_LETTER = /[^\p{L}\p{N}\p{M}]/gu;

function foldRun(run: string): string {
  const plain = run.normalize("NFKD").toLowerCase().replace(ACCENTS, "").normalize("NFC");
  return plain.replace(UNDECOMPOSED_PATTERN, (letter) => UNDECOMPOSED[letter] ?? letter);
}

/** Lower case, without accents. Punctuation stays. */
export function fold(text: string): string {
  return text.replace(NON_ASCII_RUN, foldRun).toLowerCase();
}

/** Text for FTS5's `ascii` tokenizer, which deals with ASCII case and punctuation and takes all else for letters. */
export function toWords(text: string): string {
  if (!NON_ASCII.test(text)) return text;
  return text.replace(NON_ASCII_RUN, (run) => foldRun(run).replace(NOT_A_LETTER, " ").replace(EACH_UNSPACED, " $& "));
}

const LOOKS_LIKE_JSON = /^\s*[{["]/;
const JSON_ESCAPE = /\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt])/g;
const NESTED_JSON = /"\s*[{[]+\s*\\"/;

/** Decodes escapes in place, so that keys, numbers and JSON that was cut short all stay searchable. */
function decodeJsonEscapes(text: string): string {
  if (!text.includes("\\") || !LOOKS_LIKE_JSON.test(text)) return text;
  const decode = (encoded: string) => encoded.replace(JSON_ESCAPE, (sequence): string => JSON.parse(`"${sequence}"`));
  const once = decode(text);
  // A string that holds JSON is escaped twice. Both readings are kept, since `C:\new` is also right as it stands.
  return NESTED_JSON.test(text) && once.includes("\\") ? `${once}\n${decode(once)}` : once;
}

/** Everything in a message that search looks at. */
export function searchableText(message: Message): string {
  const content = textOf(message);
  const parts = [
    message.role === "tool" ? decodeJsonEscapes(content) : content,
    message.reasoning,
    message.divider?.text,
    ...(message.tool_calls ?? []).map((call) => `${call.function.name} ${decodeJsonEscapes(call.function.arguments)}`),
    ...(message.attachments ?? []).map((attachment) => attachment.name),
  ];
  const text = parts.filter(Boolean).join("\n");
  return text.includes("\u001b") ? stripVTControlCharacters(text) : text;
}
