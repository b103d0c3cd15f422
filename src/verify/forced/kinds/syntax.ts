import { isOneSlipApart } from "../../../core/misspelling.ts";
import { unique } from "../../../core/text.ts";
import { reportsSyntaxError } from "../../../languages/syntax-errors.ts";
import { openerAround } from "../../../syntax/tokens.ts";
import { followsIndentation, movesBlockEnd } from "../blocks.ts";
import { adds, type FileDiff, isIndentation, type TokenChange } from "../changes.ts";
import { codeOf, type DiffToken, isString, namesIn } from "../tokens.ts";
import type { RepairContext } from "./context.ts";

const PUNCTUATION = /[()[\]{},;:'"`\\“”‘’、]/g;
const KEYWORD =
  /^(and|async|await|break|case|catch|class|const|continue|def|elif|else|except|export|finally|for|from|func|function|if|import|in|lambda|let|new|not|or|raise|return|switch|throw|try|var|while|with|yield)$/;
/** A spelling that does not parse, then what it can only mean. */
const RESPELLINGS = [
  /^= → ===?$/,
  /^(=== → ==|(!==|<>) → !=|=> → >=|=< → <=|\+\+ → \+= 1|-- → -= 1)$/,
  /^(&& → and|\|\| → or|! → not|and → &&|or → \|\||not → !)$/,
  /^(else( ?if)?|elsif|elif) → (elif|elsif|else if)$/,
  /^(function|func|fn|def) → (function|func|fn|def)$/,
  /^(catch → except|except → catch|throw → raise|raise → throw|of → in)$/,
  /^(var|let|const|new|then|do) → $/,
  /^ → (then|do|fi|done|esac|end|def|as)$/,
];
const TAKES_BRACKETS = /^(\} )?(else )?(print|if|while|for|switch|except) [^(]|^def /;

export function syntaxRepairs({ diff, error }: RepairContext): TokenChange[] {
  const errorLines = error.linesIn(diff.path);
  if (!reportsSyntaxError(error.text, diff.path) || errorLines.length === 0) return [];
  const repairs = unique(diff.changes.map(({ line }) => line))
    .flatMap((line) => repairsOn(line, diff))
    .filter((change) => !addsMeaning(change, diff) && (!movesBlockEnd(change, diff) || followsIndentation(diff)));
  // Only the nearest: the next run shows whether any other is needed.
  const distanceOf = ({ line }: TokenChange): number => Math.min(...errorLines.map((at) => Math.abs(at - line)));
  const least = Math.min(...repairs.map(distanceOf));
  const nearest = repairs.filter((change) => distanceOf(change) === least);
  const blocks = nearest.filter(isIndentation).map(({ hunk }) => hunk);
  const isOfTabs = error.saying(/\bTabError\b/) !== "";
  const movesAlong = (change: TokenChange): boolean =>
    isIndentation(change) && (isOfTabs || blocks.includes(change.hunk));
  return repairs.filter((change) => nearest.includes(change) || movesAlong(change));
}

/** What a formatter adds when it wraps a line. */
export function layoutRepairs({ diff: { changes, after } }: RepairContext): TokenChange[] {
  return changes.filter(({ removed, added, to }) => {
    const next = after[to + 1];
    const endsList = /^\n\s*[)\]}]$/.test(`${next?.lead}${next?.text}`);
    return endsList && added.length === 1 && codeOf([...removed, ...added]) === ",";
  });
}

/** A line's changes are read together first, since a quote moves the borders of all its tokens. */
function repairsOn(line: number, diff: FileDiff): TokenChange[] {
  const changes = diff.changes.filter((change) => change.line === line);
  const repairs = keepsMeaning(changes) ? changes : punctuationAmong(changes);
  return regroups(repairs) && !TAKES_BRACKETS.test(codeOf(diff.oldLine(line))) ? [] : repairs;
}

/** Punctuation that parses, and says something of its own. */
function addsMeaning({ removed, added, to }: TokenChange, { after }: FileDiff): boolean {
  const isOldText = (token: DiffToken): boolean => removed.some(({ text }) => text.includes(token.text.slice(1, -1)));
  return added.some((token, offset) => {
    const at = to + offset;
    if (token.text === ";") return after[at + 1]?.text === "{" && after[at + 1]?.line === token.line;
    if (token.text === ",") return joinsStatements(after, at);
    const isSplit = [after[at - 1], after[at + 1]].some((other) => isString(other) && other?.line === token.line);
    return isString(token) && (isSplit || (!isOldText(token) && quotesCode(token, after)));
  });
}

/** Outside a list or a call, the comma of `return "Hi ", name` makes a pair or drops a value. */
function joinsStatements(tokens: readonly DiffToken[], at: number): boolean {
  const opener = openerAround(tokens, at);
  const isInBlock = opener === -1 || /^(\)|=>|else|try|do) \{$/.test(codeOf(tokens.slice(opener - 1, opener + 1)));
  const line = tokens.slice(opener + 1, at).filter(({ line }) => line === tokens[at]?.line);
  return isInBlock && line.some(({ text }) => /^(return|=)$/.test(text));
}

/** The new string takes in a variable: `"Hello, name"`, or a template's field. */
function quotesCode({ text }: DiffToken, tokens: readonly DiffToken[]): boolean {
  const taken = /[,+%] *(\w+)\W*$/.exec(text)?.[1];
  const isVariable = taken !== undefined && namesIn(codeOf(tokens.filter((it) => !isString(it)))).includes(taken);
  return isVariable || /^["'].*\$\{/.test(text);
}

/** Without the brackets that close what another change opens. */
function punctuationAmong(changes: readonly TokenChange[]): TokenChange[] {
  const repairs = changes.filter((change) => keepsMeaning([change]));
  const others = changes.filter((change) => !repairs.includes(change));
  const theirClosers = repairs
    .filter((change) => adds(change, /^\)$/))
    .slice(0, Math.max(0, gainOf(others, /\(/g) - gainOf(others, /\)/g)));
  return repairs.filter((change) => !theirClosers.includes(change));
}

function keepsMeaning(changes: readonly TokenChange[]): boolean {
  const was = wordingOf(changes.flatMap(({ removed }) => removed));
  const is = wordingOf(changes.flatMap(({ added }) => added));
  if (was === is || RESPELLINGS.some((pattern) => pattern.test(`${was} → ${is}`))) return true;
  return KEYWORD.test(is) && !KEYWORD.test(was) && isOneSlipApart(was.toLowerCase(), is);
}

/** Words, numbers and operators. */
function wordingOf(tokens: readonly DiffToken[]): string {
  const bare = codeOf(tokens).normalize("NFKC").replace(PUNCTUATION, " ");
  return bare.match(/[\p{L}\p{N}_]+|[=!<>&|+-]+|\S/gu)?.join(" ") ?? "";
}

/** A whole pair of brackets that comes or goes changes what is computed. */
function regroups(changes: readonly TokenChange[]): boolean {
  return gainOf(changes, /[([]/g) * gainOf(changes, /[)\]]/g) > 0;
}

function gainOf(changes: readonly TokenChange[], brackets: RegExp): number {
  const countIn = (tokens: readonly DiffToken[]): number => codeOf(tokens).match(brackets)?.length ?? 0;
  return changes.reduce((sum, { added, removed }) => sum + countIn(added) - countIn(removed), 0);
}
