import { isMisspelling, isOneSlipApart } from "../../../core/misspelling.ts";
import { mentions, unique } from "../../../core/text.ts";
import { adds, type FileDiff, type TokenChange } from "../changes.ts";
import { codeOf, type DiffToken, isString, namesIn } from "../tokens.ts";
import type { RepairContext } from "./context.ts";

/** What two languages, or two versions of one, call the very same thing. */
const SYNONYMS = [
  "true True, false False, null nil None, this self",
  "xrange range, raw_input input, unicode basestring str, iteritems items, iterkeys keys, itervalues values",
  "push append, toUpperCase upper, toLowerCase lower, trim strip",
].flatMap((row) => row.split(", ").map((names) => names.split(" ")));
const DEFINES = /^(def|function|class|const|let|var|fn|func|sub|struct|type|mut)$/;
const NAME = /([\p{L}_][\p{L}\p{N}_]*)/u;

export function nameRepairs(context: RepairContext): TokenChange[] {
  return context.diff.changes.filter((change) => respells(change, context) || qualifies(change, context));
}

function respells(change: TokenChange, context: RepairContext): boolean {
  const { error, diff } = context;
  const [was, is] = renamedBy(change) ?? [];
  if (!was || !is) return false;
  const isUnknown = error.callsUnknown(was) || gaveUndefined(change, context);
  if (isUnknown && SYNONYMS.some((names) => names.includes(was) && names.includes(is))) return true;
  // The slip may be in the definition, so that the name which was not found is the right one.
  if (!isMisspelling(was, is) || !(isUnknown || error.callsUnknown(is))) return false;
  if (isUnknown ? mayMeanOneOf(change, was, is, diff) : !isOwnDefinition(change, was, context)) return false;
  // A name that is still in use is a real one, which is only missing here.
  const names = namesLike(change, diff.after);
  const missing = isUnknown ? was : is;
  const isRival = (name: string): boolean => name !== was && name !== is && isOneSlipApart(missing, name);
  return !names.includes(was) && ![...names, ...error.suggestions].some(isRival);
}

/** `item` beside `items` is no slip where one of them may be meant: in a loop over them, or in a sum. */
function mayMeanOneOf({ from }: TokenChange, was: string, is: string, { before }: FileDiff): boolean {
  const isLoopedOver = new RegExp(
    String.raw`\b(in|of|range|len \(|enumerate \(|:) ${is}\b|\b${is} \. (length|forEach)`,
  );
  const isOperand = [before[from - 1], before[from + 1]].some((token) =>
    /^[-+*/%<>]=?$|^[=!]==?$/.test(token?.text ?? ""),
  );
  return is === `${was}s` && (isOperand || isLoopedOver.test(codeOf(before.slice(0, from))));
}

/** A key or a field may describe data from outside, and a name that another file uses is needed there. */
function isOwnDefinition(
  { from, removed }: TokenChange,
  was: string,
  { diff: { before }, otherFiles }: RepairContext,
): boolean {
  const isDefined =
    DEFINES.test(before[from - 1]?.text ?? "") || /^([=(,)]|:=|in|of)$/.test(before[from + 1]?.text ?? "");
  return isDefined && !isString(removed[0]) && !otherFiles().some(([, text]) => mentions(text, was));
}

/** The one name in which the two sides differ. It may stand in a string, as a key or a module's path does. */
function renamedBy({ removed, added }: TokenChange): [string, string] | null {
  if (removed.length !== 1 || added.length !== 1) return null;
  const [old = [], now = []] = [removed, added].map(([token]) => token?.key.split(NAME));
  const [at, ...others] = [...old.keys()].filter((index) => old[index] !== now[index]);
  const isName = at !== undefined && at % 2 === 1 && others.length === 0 && old.length === now.length;
  return isName ? [old[at] ?? "", now[at] ?? ""] : null;
}

/** The names in the file that could stand where the change does: those in code, or those in strings. */
function namesLike({ added }: TokenChange, tokens: readonly DiffToken[]): string[] {
  const isKey = isString(added[0]) && !/[${]/.test(added[0]?.text ?? "");
  return unique(
    namesIn(codeOf(tokens.filter((token) => (isKey ? isString(token) && !/\s/.test(token.text) : !isString(token))))),
  );
}

/** JavaScript names the property after the misspelt one. */
function gaveUndefined({ from, line }: TokenChange, { error, diff }: RepairContext): boolean {
  const [dot, next] = diff.before.slice(from + 1, from + 3).map(({ text }) => text);
  const isRead = dot === "." && error.text.includes(`of undefined (reading '${next}')`);
  return isRead && error.linesIn(diff.path).includes(line);
}

/** The name is right, and only its object or its imported module was left out. */
function qualifies(change: TokenChange, { error, diff }: RepairContext): boolean {
  const [owner, name] = [change.added[0]?.text ?? "", diff.before[change.from]?.text ?? ""];
  const isImported = diff.after.some((token) => token.isImport && namesIn(token.text).includes(owner));
  const isCalled = diff.before[change.from + 1]?.text === "(";
  const isAtError = error.callsUnknown(name) && error.linesIn(diff.path).includes(change.line);
  return adds(change, /^\w+ \.$/) && isAtError && (/^(self|this)$/.test(owner) || (isImported && isCalled));
}
