/** Made-up text with the statistics that matter to an index: a few very common words and a long tail of rare ones. */

export const COMMON_WORD = "error";
/** Written only where a home plants it. */
export const RARE_WORD = "quetzalcoatlus";

const FREQUENT = `a the it of to ${COMMON_WORD} run file is not with line path test from type`.split(" ");
const VOCABULARY = 60_000;
const POOL_WORDS = 2_000_000;

function inventWord(rank: number): string {
  const [consonants, vowels] = ["bcdfghklmnprstvz", "aeiou"];
  let word = "";
  for (let rest = rank * 7; rest > 0; rest = Math.floor(rest / 80)) {
    word += consonants.charAt(rest % 16) + vowels.charAt(Math.floor(rest / 16) % 5);
  }
  return word;
}

export interface Turn {
  prompt: string;
  command: string;
  output: string;
  answer: string;
}

export class Prose {
  private seed = 1;
  private readonly pool: string[];

  constructor() {
    const words = Array.from({ length: VOCABULARY }, (_, rank) => FREQUENT[rank] ?? inventWord(rank));
    // An exponent drawn evenly gives Zipf's law.
    this.pool = Array.from({ length: POOL_WORDS }, () => words[Math.floor(VOCABULARY ** this.random()) - 1] ?? "");
  }

  /** From 0 up to 1, and the same series in every run. */
  random(): number {
    this.seed = (this.seed * 48_271) % 2_147_483_647;
    return this.seed / 2_147_483_647;
  }

  words(count: number): string {
    const start = Math.floor(this.random() * (POOL_WORDS - count));
    return this.pool.slice(start, start + count).join(" ");
  }

  /** Without a count: twelve on average, and now and then many more. */
  turns(count = Math.ceil(-11.5 * Math.log(this.random()))): Turn[] {
    return Array.from({ length: count }, () => ({
      prompt: this.words(Math.ceil(60 * this.random())),
      command: this.words(8),
      output: this.words(Math.ceil(20 * 120 ** this.random())),
      answer: `## ${this.words(4)}\n\n${this.words(90)}\n\n\`\`\`ts\n${this.words(25)}\n\`\`\``,
    }));
  }
}
