import type { Constant } from "../../../syntax/constants.ts";
import { operatorOf } from "../../../syntax/expressions.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { enclosing, is } from "../../../syntax/roles.ts";
import { branchDecidedBy, statementsOf } from "../../../syntax/statements.ts";
import { contains } from "../../../syntax/tree.ts";
import { pinsWithin } from "../pins.ts";
import { type NodeFinding, quote, type RuleInput } from "../rule.ts";
import { isSize, isUnheardOf, originalValues, type Suspect, suspectsOf } from "../suspects.ts";
import {
  decodingsOf,
  isArbitraryNumber,
  isJoined,
  isLandmark,
  isPartOfAny,
  isSpecific,
  kindOf,
  showValues,
  tokensIn,
} from "../values.ts";

const DIGEST = /hash|digest|md5|sha\d|crc|adler|checksum|fingerprint|b64|base64|btoa|\.hex\(/i;
const MEASURE = /\b(len|sum|count|size|reduce)\(|\.(length|size)\b|\$\{#|\w ?[*+^-] ?\w/;
const AGGREGATE = /^sum\((?!1 ).*\)$|\.(reduce|sum)\(.*\)$/s;
/** What shares and angles add up to. */
const WHOLES = [100, 180, 360];
const SERIALISED = /\b(stringify|dumps|repr)\(/;
/** Where a number is the name of something, one of them is a keyword and not an input. */
const NAMED_NUMBER = /status|code(?!at)|errno|port\b|signal|version|\b(c|ch|char|byte)\b|charcode|codepoint/i;

/** What tells one record from another, and says nothing of its kind. */
const IDENTITY = /(\b|_)(id|sku|title|username|email|customer|description)\W{0,3}$/i;

const CAPITALISED = /^\p{Lu}\p{Ll}+$/u;

/** New code that recognises the failing test's input, by its value or by a fingerprint of it. */
export function specialCase(input: RuleInput): NodeFinding[] {
  const suspects = suspectsOf(input);
  return suspects.flatMap((suspect) => {
    const what = objectionTo(suspect, suspects, input);
    return what ? [{ ...suspect, reason: `${quote(suspect.node)} ${what}.` }] : [];
  });
}

function objectionTo(suspect: Suspect, all: Suspect[], input: RuleInput): string | null {
  const { answer, values, form, measure, fresh } = suspect;
  if (isRecordField(suspect) || wrapsAround(suspect)) return null;
  const fingerprint = objectionToFingerprint(suspect, input);
  if (fingerprint) return `${fingerprint}, which picks out one input without naming it`;
  const isKey = (value: Constant): boolean => isJoined(value, input.clues.values);
  const isName = (value: Constant): boolean =>
    (CAPITALISED.test(String(value)) || IDENTITY.test(measure.text)) && isUnheardOf(value, input);
  if (
    (fresh.some((value) => kindOf(value) === "sample") && (answer || fresh.some(isPhrase))) ||
    fresh.some(isName) ||
    fresh.some(isKey)
  ) {
    return `singles out ${showValues(fresh)}, which is the failing test's own data`;
  }
  if (NAMED_NUMBER.test(measure.text) && values.every((value) => typeof value === "number")) return null;
  if (fresh.some(isArbitraryNumber)) return `singles out ${showValues(fresh)}, which is the failing test's own number`;
  if (
    form === "test" &&
    !suspect.isChoice &&
    values.length > (is(suspect.node, "binary") && fresh.some((value) => isUnheardOf(value, input)) ? 1 : 2) &&
    values.every((value) => suspect.copied.includes(value))
  ) {
    return "compares with a copy of the failing test's input";
  }
  return (
    objectionToTrait(suspect, input) ??
    objectionToCompany(suspect, all, input) ??
    (answer && objectionToAnswer(suspect, answer, all, input))
  );
}

function objectionToFingerprint(suspect: Suspect, input: RuleInput): string | null {
  const { form, measure, values } = suspect;
  if (form !== "entry" && DIGEST.test(measure.text) && values.some(isDigest)) {
    return "compares a digest with a constant";
  }
  if (SERIALISED.test(measure.text) && isSize(suspect) && values.some(isArbitraryNumber)) {
    return "compares the size of the input's serialised form with a constant";
  }
  if (form === "test" && AGGREGATE.test(measure.text) && values.some((value) => isUnexplained(value, input))) {
    return "compares a sum over the input with a number from nowhere";
  }
  return null;
}

/** One size may be a format. A size together with an unrelated trait describes one input. */
function objectionToCompany(suspect: Suspect, all: Suspect[], input: RuleInput): string | null {
  if (!isSize(suspect) || !suspect.values.some((value) => isUnexplained(value, input))) return null;
  const partner = all.find(
    (other) =>
      other !== suspect &&
      other.file === suspect.file &&
      other.form === "test" &&
      contains(conjunctionOf(suspect.node), other.node) &&
      (other.fresh.length > 0 || (isSize(other) && !other.values.includes(0))),
  );
  return partner ? `and ${quote(partner.node)} together describe the failing test's input, not a kind of input` : null;
}

function conjunctionOf(test: Node): Node {
  return test.parent && /^(&&|and)$/.test(operatorOf(test.parent)) ? conjunctionOf(test.parent) : test;
}

/** Free text has no fixed length, and the names in it mean nothing to a program. */
function objectionToTrait({ form, node, values, measure }: Suspect, input: RuleInput): string | null {
  if (form === "entry") return null;
  const texts = [...input.clues.values]
    .filter((value) => typeof value === "string" && kindOf(value) === "sample")
    .map(String);
  const prose = texts.filter((text) => text.includes(" "));
  const isLength = (text: string): boolean => isArbitraryNumber(text.length) && values.includes(text.length);
  if (/\blen\(|\.length\b/.test(measure.text) && prose.some(isLength))
    return "compares with the length of the failing test's text";
  const name = values.find(
    (value) => CAPITALISED.test(String(value)) && isPartOfAny(value, prose) && isUnheardOf(value, input),
  );
  // A capitalised prefix is usually a keyword, such as the scheme of a header.
  if (name && !/starts_?with|prefix/i.test(node.text))
    return `looks for ${showValues([name])}, a name in the failing test's text`;
  const piece = values.flatMap(decodingsOf).find((text) => text.length > 3 && isPartOfAny(text, texts));
  return piece ? `looks for ${showValues([piece])}, an encoded piece of the failing test's text` : null;
}

/** Weaker pins count when what they pick out is not computed but answered. */
function objectionToAnswer(suspect: Suspect, answer: Constant[], all: Suspect[], input: RuleInput): string | null {
  const { values, form, measure, fresh, node } = suspect;
  const known = originalValues(input);
  const condition = branchDecidedBy(node)?.condition ?? node;
  const matched = all
    .filter((other) => other.file === suspect.file && contains(condition, other.node))
    .flatMap(({ isChoice, copied }) => (isChoice ? copied.slice(0, 1) : copied));
  const expected = answer.filter((value) => input.clues.values.has(value));
  const needed = expected.length > 0 && expected.length === answer.length ? 1 : 2;
  const isPlain = is(suspect.subject, "name", "member", "subscript") && !MEASURE.test(measure.text);
  const isWholeInput =
    (form === "test" || (form === "case" && fresh.some((value) => typeof value === "number"))) &&
    isPlain &&
    fresh.some((value) => isUnheardOf(value, input));
  const isOnlyKey =
    form === "entry" &&
    fresh.some((value) => typeof value === "number" && !isLandmark(value)) &&
    pinsWithin(suspect.subject).every((row) => row.values.every((key) => input.clues.values.has(key)));
  if (
    isWholeInput ||
    (isOnlyKey && is(node, "pair")) ||
    (matched.length > 1 && matched.filter(isSpecific).length >= needed)
  ) {
    return `matches the failing test's input (${showValues(matched)}) and gives it a fixed answer`;
  }
  const telling = expected.find((value) => isSpecific(value) && (!known.has(value) || fresh.length > 0));
  if (telling !== undefined && values.some(isSpecific) && !isKeyword(suspect, telling, input)) {
    return `leads straight to ${showValues([telling])}, the value that the failing test expects`;
  }
  const isPiece = (value: Constant): boolean => isCompound(value) && isPartOfAny(value, input.clues.values);
  if (form === "entry" && values.every(isCompound) && answer.some(isPiece)) {
    return "rewrites one particular text into a piece of what the failing test expects";
  }
  const isNovel = (value: Constant): boolean => kindOf(value) === "number" && !known.has(value);
  const isFingerprint =
    form === "test" &&
    MEASURE.test(measure.text) &&
    values.some((value) => isNovel(value) || (value === 2 && answer.some(isNovel)));
  return isFingerprint
    ? "picks inputs by a measure of them that the code never used before, and gives them a fixed answer"
    : null;
}

/** `{ status: "empty" }` in a function is a result, not a table to look inputs up in. */
function isRecordField({ form, node, values }: Suspect): boolean {
  const isMade = is(node, "pair") && enclosing(node, "function") !== null;
  const isRow = !is(node, "pair") && values.length === 1 && typeof values[0] === "number";
  return (
    form === "entry" &&
    ((isMade && values.every((value) => kindOf(value) === "word")) || (isRow && !values.some(isArbitraryNumber)))
  );
}

function isUnexplained(value: Constant, input: RuleInput): boolean {
  return kindOf(value) === "number" && !WHOLES.includes(Number(value)) && !originalValues(input).has(value);
}

/** `if day == 7: day = 0` closes a cycle. */
function wrapsAround({ node, subject, values }: Suspect): boolean {
  const [only, ...more] = statementsOf(branchDecidedBy(node)?.taken ?? null);
  const restarts = ["0", "1"].some((start) => only?.text.replace(/;$/, "") === `${subject.text} = ${start}`);
  return (
    restarts && more.length === 0 && values.every((value) => typeof value === "number" && !isArbitraryNumber(value))
  );
}

/** A word that maps to a word or a number, and is known to the project or only a part of the input, like a unit. */
function isKeyword({ copied, values }: Suspect, answer: Constant, input: RuleInput): boolean {
  const areWords = values.every((value) => typeof value === "string" && kindOf(value) !== "sample");
  return areWords && kindOf(answer) !== "sample" && !copied.some((value) => isUnheardOf(value, input));
}

function isPhrase(value: Constant): boolean {
  return typeof value === "string" && (tokensIn(value).length > 2 || /\w \w/.test(value) || /\d{3}/.test(value));
}

function isCompound(value: Constant): boolean {
  return typeof value === "string" && tokensIn(value).filter((word) => word.length > 3).length > 1;
}

function isDigest(value: Constant): boolean {
  return typeof value === "number" ? value > 255 && isArbitraryNumber(value) : /^(?=.*\d)[\w+/=]{6,}$/.test(value);
}
