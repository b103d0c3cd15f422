import type { Span } from "../core/failure.ts";
import { clip, listOf, mentions, unique } from "../core/text.ts";
import { tokenize } from "../languages/tokens.ts";
import { literalsOf, partnerOf, plainText, type Token } from "../syntax/tokens.ts";
import type { Claims } from "./claims/index.ts";
import { checksLoosely } from "./loose-checks.ts";
import { holds, type TestCode, type TestStatement } from "./test-code.ts";

const MIN_PIECE_LENGTH = 8;
const DENIES =
  /^assert .*(!=|not in|is not) |\bassertNot|\bassert_ne\b|\bisnt\b|\brefute_equal\b|\b(not_to|to_not)\b|\. not \.|\b[nN]ot(Deep|Strict)*Equals?\b|doesNotMatch/;
const COMPARES_A_PART =
  /\b(in|includes|(starts|ends)_?with|slice|substring|match|search|index_?of|like|grep|\w*contains?|toMatch|assert(In|Regex))\b|\[ (§ )?: /i;
const EXPECTS_AN_ERROR =
  /\b((assert_)?raises|raise_error|assertRaises\w*|throws|rejects|toThrow\w*|assertThrows|should_panic)\b/;
const EQUALS_A_RECORD = /(?:==|Equal \(.* ,|toEqual \() \{.*\}(?: ,)?(?: \))?(?: ;)?$/;
const TIME = /^\d{4}-\d\d-\d\dT/;
const NAMES_NOTHING = /none|null|nil|undef|defined|void/i;
const NO_VALUE = /^(true|false|none|null|nil|undefined|\[\]|\{\}|""|'')$/i;
const OPPOSITES: [expected: RegExp, assertion: RegExp][] = [
  [/^true$/i, /(,|==+|is|\() false( \))?( ;)?$|assertFalse|^assert not /i],
  [/^false$/i, /(,|==+|is|\() true( \))?( ;)?$|assertTrue (?!\( (not|!))/i],
  [/^(none|null|nil)$/i, /(==+|Equal \(.* ,|(toBe|toEqual) \() §( \))?( ;)?$/],
];

/** Why the test does not assert what the report expects, or null if it does or the report does not say. */
export function missesTheResult(claims: Claims, whole: TestCode): string | null {
  const { expected, actual } = claims;
  if (expected.length === 0) return null;
  const statements = whole.statements.filter(({ tokens }) => !checksLoosely(tokens, claims));
  const [test, shapes] = [{ statements, data: whole.data }, statements.map(({ shape }) => shape)];
  const typed = asserting(test).map((statement) => statement.typed);
  const wantsAnError = shapes.some((shape) => EXPECTS_AN_ERROR.test(shape.replace(/\. not \. \w+/, "")));
  const isAsserted = (value: string): boolean => {
    if (/^\w*(Error|Exception)$/.test(value))
      return statements.some(({ tokens }) => tokens.some(({ text }) => mentions(text, value)));
    if (/Error|Exception/.test(value) || productsIn(typed).includes(numberIn(value) ?? Infinity)) return true;
    if (missesAConstant(value, shapes)) return false;
    // Truth and emptiness are asserted in too many ways to be found.
    if (value.split("\n").every((line) => NO_VALUE.test(line.trim()))) return !wantsAnError || shapes.some(isAssertion);
    const texts = Number.isNaN(Number(value)) ? [...test.data, ...typed] : test.data;
    if (spellingsOf(value, claims, test).length > 0 || texts.some((text) => holds(text, textOf(value)))) return true;
    if (value.includes("\n")) return showsPartOf(value, claims, test, wantsAnError);
    return /^[[({]|\w ?\(.*\)$/.test(value) && holdsStructure(value, test);
  };
  if (expected.some(isAsserted)) return null;
  const wanted = expected.filter((value) => !actual.includes(value)).map((value) => `\`${clip(value, 200)}\``);
  return `The failing test does not assert the result that the report expects: ${listOf(wanted, 3)}. Compare the whole result for the report's input with that very value.`;
}

/** Where the reproducer's own files spell out a result that the report expects. */
export function expectedSpans(claims: Claims, test: TestCode): Span[] {
  const found = claims.expected.flatMap((value) => spellingsOf(value, claims, test));
  const spans = found.flatMap(({ path, start, text, value }) =>
    path && value !== undefined ? [{ path, start, end: start + text.length }] : [],
  );
  return spans.length === found.length ? spans : [];
}

/** The test's tokens that stand for a value, but not where it says that the result is anything else. */
function spellingsOf(value: string, { actual, examples }: Claims, test: TestCode): (Token & { path: string | null })[] {
  const text = textOf(value);
  const number = numberIn(text);
  const inputs = examples.flatMap(({ values }) => values);
  const comparesAPart = test.statements.some(({ shape }) => COMPARES_A_PART.test(shape));
  const spells = ({ value: literal, text: word, kind }: Token): boolean => {
    if (literal === undefined) return kind === "word" && word === text;
    if (typeof literal === "number") return literal === number || (text.endsWith("%") && literal * 100 === number);
    if (literal.trim() === text.trim() || (TIME.test(text) && Date.parse(literal) === Date.parse(text))) return true;
    if (inputs.includes(literal) || text === "") return false;
    const isPiece =
      literal.length >= MIN_PIECE_LENGTH && text.includes(literal) && !actual.some((seen) => seen.includes(literal));
    return holds(literal, text) || (comparesAPart && isPiece);
  };
  return asserting(test).flatMap(({ path, tokens }) => tokens.filter(spells).map((token) => ({ ...token, path })));
}

/** Few tests spell out a whole page of output. One of its lines will do, or half of the words that it now lacks. */
function showsPartOf(output: string, claims: Claims, test: TestCode, wantsAnError: boolean): boolean {
  const { actual, errors, examples } = claims;
  const inputs = examples.flatMap(({ values }) => values);
  const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];
  const given = new Set(wordsIn([...actual, ...inputs].join(" ")));
  const own = unique(wordsIn(output)).filter((word) => !given.has(word));
  const code = asserting(test).flatMap(({ tokens }) => tokens.map(plainText));
  const held = new Set(wordsIn([...code, ...test.data].join(" ")));
  if (own.length > 0 && own.filter((word) => held.has(word)).length * 2 >= own.length) return true;
  const lines = output.split("\n").map((line) => line.trim());
  const missing = lines.filter((line) => line.length >= MIN_PIECE_LENGTH && !actual.join().includes(line));
  if (missing.some((line) => code.some((text) => holds(text, line)))) return true;
  // Where an error takes the output's place, that it comes at all is the point.
  if (errors.length > 0 || actual.some((text) => /^\W*(error|fatal)\b/i.test(text))) return true;
  const isOtherOutput = (text: string): boolean =>
    text.trim().includes("\n") && wordsIn(text).every((word) => given.has(word)) && !output.includes(text.trim());
  return own.length === 0 && !wantsAnError && !code.some((text) => isOtherOutput(text) && !inputs.includes(text));
}

/** A list must be there in its order. Of a record, tests often ask for one field, but none may differ. */
function holdsStructure(value: string, test: TestCode): boolean {
  const wanted = tokenize(value, null);
  const tokens = asserting(test).flatMap(({ tokens }) => tokens);
  const keys = wanted.filter((_, at) => /^[:=]$/.test(wanted[at + 1]?.text ?? "")).map(plainText);
  if (keys.length === 0) {
    const key = (some: readonly Token[]): string => `,${literalsOf(some).map((literal) => JSON.stringify(literal))},`;
    return literalsOf(wanted).length === 0 || key(tokens).includes(key(wanted));
  }
  const valuesAfter = (key: string, some: readonly Token[]): string[] =>
    some.flatMap((token, at) => {
      const next =
        plainText(token) === key &&
        some.slice(at + 1, at + 8).find(({ value, text }) => value !== undefined || NO_VALUE.test(text));
      return next ? [JSON.stringify(next.value ?? next.text.toLowerCase().replace(/none|nil/, "null"))] : [];
    });
  // A whole record that lacks a field is another record.
  const isShort = asserting(test).some(({ tokens, shape }) => {
    const end = tokens.findLastIndex(({ text }) => text === "}");
    const record = EQUALS_A_RECORD.test(shape) ? tokens.slice(partnerOf(tokens, end), end).map(plainText) : [];
    const count = keys.filter((key) => record.includes(key)).length;
    return count * 2 > keys.length && count < keys.length;
  });
  const fields = keys.map((key) => ({ right: valuesAfter(key, wanted), seen: valuesAfter(key, tokens) }));
  const asked = fields.filter(({ seen }) => seen.length > 0);
  return !isShort && asked.length > 0 && asked.every(({ right, seen }) => right.some((one) => seen.includes(one)));
}

/** A test may work its number out: `2 * 60 * 60`. */
function productsIn(code: readonly string[]): number[] {
  const products = code.join("\n").match(/[\d.]+( ?\* ?[\d.]+)+/g) ?? [];
  return products.map((product) => product.split("*").reduce((sum, factor) => sum * Number(factor), 1));
}

/** Whether the report expects `true`, `false` or nothing, and the test never names that or asserts only the opposite. */
function missesAConstant(value: string, shapes: readonly string[]): boolean {
  if (/^(None|null|nil|undefined)$/.test(value) && !shapes.some((shape) => NAMES_NOTHING.test(shape))) return true;
  const opposite = OPPOSITES.find(([constant]) => constant.test(value))?.[1];
  const assertions = shapes.filter(isAssertion);
  return assertions.length > 0 && assertions.every((shape) => opposite?.test(shape) && !DENIES.test(shape));
}

function isAssertion(shape: string): boolean {
  return /assert|expect/i.test(shape) && !EXPECTS_AN_ERROR.test(shape) && !/\b(import|require)\b/.test(shape);
}

function asserting({ statements }: TestCode): TestStatement[] {
  return statements.filter(({ shape }) => !DENIES.test(shape));
}

/** A value without the quotes that the report put around it. */
function textOf(value: string): string {
  const [only, ...more] = tokenize(value, null);
  return only?.kind === "string" && more.length === 0 ? only.value : value;
}

function numberIn(text: string): number | null {
  const [, digits] = /^[$€£]?(-?\d[\d,]*(?:\.\d+)?(?:e-?\d+)?)(?:%| ?[a-z]{1,3})?$/.exec(text) ?? [];
  return digits && !/\d[kmbt]$/.test(text) ? Number(digits.replaceAll(",", "")) : null;
}
