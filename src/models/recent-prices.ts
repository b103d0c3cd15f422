import type { Tokens } from "./tokens.ts";

/** US dollars for a million tokens. Of a prompt over `LONG_PROMPT` tokens, `isTiered` input costs twice as much, and output 1.5 times. */
type Rates = [input: number, cacheWrite: number, cacheRead: number, output: number, isTiered?: true];

const LONG_PROMPT = 272_000;
/** What Bedrock charges beyond the maker's price, except in a `global.` profile. */
const BEDROCK_REGIONAL = 1.1;

/**
 * Models that the npm package `@pydantic/genai-prices` lacks, as its Python edition 0.4.2 lists them. A test says when
 * a row can go.
 */
export const RECENT_PRICES: Record<string, Rates> = {
  "claude-sonnet-5-6": [2, 2.5, 0.1, 10],
  "claude-opus-5-6": [4, 5, 0.2, 20],
  "claude-fable-5-2": [8, 10, 0.2, 40],
  "claude-mythos-5-2": [8, 10, 0.2, 40],
  "gpt-6.1-terra": [1, 1.25, 0.05, 5, true],
  "gpt-6.2-sol": [2, 2.5, 0.1, 10, true],
  "gpt-6.2-astra": [8, 10, 0.4, 40, true],
  "gpt-6.3-astra": [8, 10, 0.4, 40, true],
  "gemini-4-carbon": [4, 4, 0.2, 20],
  "gemini-4-hydrogen": [1.5, 1.5, 0.075, 7.5],
  "gemini-4-neon": [3, 3, 0.15, 15],
};

/** `name` may have Bedrock's prefixes, and a date or a revision at its end. Any other ending makes it another model. */
export function recentCost(priceList: string, name: string, tokens: Tokens): number | null {
  const bare = name
    .replace(/^([a-z-]+\.)?(anthropic|openai)\./, "")
    .replace(/(-\d{8}|-\d{4}-\d\d-\d\d|@\w+)?(-v\d+(:\d+)?)?$/, "");
  const rates = Object.hasOwn(RECENT_PRICES, bare) ? RECENT_PRICES[bare] : undefined;
  if (!rates) return null;
  const [input, cacheWrite, cacheRead, output, isTiered] = rates;
  const isLong = isTiered && tokens.input > LONG_PROMPT;
  const uncached = tokens.input - tokens.cacheRead - tokens.cacheWrite;
  const prompt = uncached * input + tokens.cacheWrite * cacheWrite + tokens.cacheRead * cacheRead;
  const total = prompt * (isLong ? 2 : 1) + tokens.output * output * (isLong ? 1.5 : 1);
  return (total / 1e6) * (priceList === "aws" && !name.startsWith("global.") ? BEDROCK_REGIONAL : 1);
}
