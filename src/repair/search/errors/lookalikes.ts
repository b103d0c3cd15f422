import type { Remedy } from "../../../languages/facts/repair.ts";
import { between, type Edit, replace, together } from "../../../syntax/edit.ts";
import { type LineToken, tokensOn } from "../../../syntax/line-tokens.ts";
import type { Phrases } from "../../../syntax/phrases.ts";
import { is } from "../../../syntax/roles.ts";
import type { Source, SourceLine } from "../../../syntax/source.ts";

/** Other full-width signs become plain by Unicode's own rules. */
const [TYPOGRAPHIC, PLAIN] = ["“”„‘’。、【】–—−×÷", `"""''.,[]---*/`];
const SPELT_OUT: Record<string, string> = { "≤": "<=", "≥": ">=", "≠": "!=", "\u200b": "" };
const TYPOGRAPHIC_STRING = /[“”„][^“”"]*[“”"]|[‘’][^‘’']*[‘’']/g;

export const lookalikes: Remedy = {
  mistake: "typographic or full-width punctuation",
  errors: ["syntax"],
  *edits({ source, line: number, facts: { phrases } }) {
    const line = source.lines[number - 1];
    if (!line) return;
    const everywhere = source.lines.flatMap((other) => plainSigns(source, phrases, other));
    const here = plainSigns(source, phrases, line);
    if (here.length === 0) return;
    yield { ...together(source.text, everywhere, 0.2), isCertain: true };
    yield together(source.text, here, 2);
  },
};

/** What is inside a string or a comment stays as it is. */
function plainSigns(source: Source, phrases: Phrases, line: SourceLine): Edit[] {
  if (!/[^\t -~]/.test(line.text)) return [];
  const plain = (sign: string): string => SPELT_OUT[sign] ?? PLAIN[TYPOGRAPHIC.indexOf(sign)] ?? sign.normalize("NFKC");
  const quoted = line.text.replace(
    TYPOGRAPHIC_STRING,
    (text) => plain(text[0] ?? "") + text.slice(1, -1) + plain(text.at(-1) ?? ""),
  );
  const isString = ({ text }: LineToken): boolean => text.length > 1 && /["'`]$/.test(text);
  const hasTypographicQuotes = tokensOn(line, phrases).some(({ text }) => /^[“”„‘’]$/.test(text));
  const tokens = tokensOn(hasTypographicQuotes ? { ...line, text: quoted } : line, phrases);
  const signs = tokens.flatMap((token) =>
    isString(token)
      ? replace(token, token.text, 0)
      : /\p{L}/u.test(token.text)
        ? []
        : replace(token, plain(token.text), 0),
  );
  const spaces = [...line.text.matchAll(/[\u00a0\u3000]/g)]
    .map(({ index }) => replace(between(line.startIndex + index, line.startIndex + index + 1), " ", 0))
    .filter(
      ({ startIndex }) =>
        startIndex < (tokens.at(-1)?.endIndex ?? 0) &&
        !tokens.some((token) => token.startIndex < startIndex && startIndex < token.endIndex),
    );
  // The tokens have already told a string of one line, and better than a tree with errors does.
  const isCode = ({ startIndex }: Edit): boolean => {
    const prose = source.proseAt(startIndex);
    return !prose || (is(prose, "string") && !prose.text.includes("\n"));
  };
  return [...signs, ...spaces]
    .filter(({ startIndex, endIndex, text }) => source.text.slice(startIndex, endIndex) !== text)
    .filter(isCode);
}
