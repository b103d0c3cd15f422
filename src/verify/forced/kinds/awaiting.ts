import { openerAround, partnerOf } from "../../../syntax/tokens.ts";
import { adds, type FileDiff, type TokenChange } from "../changes.ts";
import { codeOf, type DiffToken, diffTokensOf, isLineStart } from "../tokens.ts";
import type { RepairContext } from "./context.ts";

/** These take a callback's promise for its result. */
const DOES_NOT_WAIT = /^(forEach|map|flatMap|filter|reduce|some|every|find\w*|sort|toSorted|replace(All)?)$/;
const NAMES_A_FUNCTION = /(?:def|function|fn) (\w+)|(\w+) [=:] async|async (\w+) \(/;

/** Waiting for a value changes nothing but whether it is there yet. An `async` changes what every caller gets. */
export function awaitRepairs(context: RepairContext): TokenChange[] {
  const { changes } = context.diff;
  const waits = changes.filter((change) => adds(change, /^((\( )?await|\. await)$/));
  const closers = waits
    .filter((wait) => adds(wait, /^\(/))
    .flatMap((wait) => changes.find((it) => it.to > wait.to && it.hunk === wait.hunk && adds(it, /^\)$/)) ?? []);
  const marks = changes.filter((it) => adds(it, /^async$/) && holdsAwait(it, context.diff) && isWaitedFor(it, context));
  return [...waits, ...closers, ...marks];
}

function holdsAwait({ to }: TokenChange, diff: FileDiff): boolean {
  const [first = "", ...rest] = diff.is.split("\n").slice((diff.after[to]?.line ?? 1) - 1);
  const end = rest.findIndex((line) => /^\s*[^\s){]/.test(line) && line.search(/\S/) <= first.search(/\S/));
  return [first, ...(end === -1 ? rest : rest.slice(0, end))].some((line) => /\bawait\b/.test(line));
}

function isWaitedFor({ to, added }: TokenChange, { diff, otherFiles }: RepairContext): boolean {
  const at = to + added.findIndex(({ text }) => text === "async");
  if (isIgnoredCallback(diff.after, at)) return false;
  const header = diff.after.filter(({ line }) => line === diff.after[at]?.line);
  const name = NAMES_A_FUNCTION.exec(codeOf(header))?.slice(1).find(Boolean);
  if (!name) return true;
  const callers = otherFiles().flatMap(([path, text]) =>
    text.includes(name) ? [diffTokensOf(path, text).tokens] : [],
  );
  const definition = header.find(({ text }) => text === name);
  return [diff.after, ...callers].every((tokens) =>
    tokens.every((token, index) => token.text !== name || token === definition || waitsAt(tokens, index)),
  );
}

function isIgnoredCallback(tokens: readonly DiffToken[], at: number): boolean {
  const opener = openerAround(tokens, at);
  return tokens[opener]?.text === "(" && DOES_NOT_WAIT.test(tokens[opener - 1]?.text ?? "");
}

/** Whether this use of a function's name can do with a promise. */
function waitsAt(tokens: readonly DiffToken[], at: number): boolean {
  if (tokens[at + 1]?.text !== "(") return !isIgnoredCallback(tokens, at);
  const before = tokens.slice(0, at).filter(({ line }) => line === tokens[at]?.line);
  const lead = codeOf(before).replace(/(^| )(\w+ \.( |$))+$/, "");
  const end = partnerOf(tokens, at + 1);
  const next = codeOf(tokens.slice(end + 1, end + 3));
  if (/\b(await|def|function|asyncio \. run \()$/.test(lead) || /^\. (then|catch|finally|await)$/.test(next))
    return true;
  // JavaScript starts a call that nobody waits for, which does no harm where nothing comes after it.
  return lead === "" && !before.some(isLineStart) && /^(; ?)?(\}|$)/.test(next);
}
