import { basename, dirname, parse } from "node:path";
import { escapeRegExp, mentions } from "../../../core/text.ts";
import { languageOf } from "../../../languages/index.ts";
import { homesOf } from "../../../languages/repair-helpers.ts";
import { isTestFile } from "../../../languages/test-files.ts";
import { adds, type TokenChange } from "../changes.ts";
import { codeOf, type DiffToken, isLineStart, namesIn } from "../tokens.ts";
import type { RepairContext } from "./context.ts";

const IMPORT_WORD = /^(import|from|as|use|using|require|const|let|var|type|static|qw|node)$/;
/** These bring in names that they do not spell. */
const WHOLE_LIBRARY = /^(# include|using|require)/;
const HIDES_A_BUILTIN = /\b(abs|all|any|max|min|open|pow|round|sum)\b/;
const UNUSED = /\bunused\b|not used|never (used|read)/i;
const NOT_FOUND = /cannot import name|No module named|Cannot find (module|package)|explicit file extensions/;

export function importRepairs(context: RepairContext): TokenChange[] {
  const { changes } = context.diff;
  const inImports = changes.filter(({ removed, added }) => [...removed, ...added].every(({ isImport }) => isImport));
  const called = inImports.filter((it) =>
    [isMissing, isUnused, completesPath, importsFromSameName].some((isCalledFor) => isCalledFor(it, context)),
  );
  const isPunctuation = ({ removed, added }: TokenChange): boolean => !/[\p{L}_]/u.test(codeOf([...removed, ...added]));
  const brackets = inImports.filter((it) => isPunctuation(it) && called.some(({ hunk }) => hunk === it.hunk));
  return [...called, ...brackets, ...changes.filter((change) => exportsMissingName(change, context))];
}

function isMissing(change: TokenChange, context: RepairContext): boolean {
  const { removed, added } = change;
  const { error, diff } = context;
  if (added.length === 0 || !error.ofUnknownNames) return false;
  if (removed.length > 0 && !isUnused({ ...change, added: [] }, context)) return false;
  const statement = codeOf(diff.after.filter(({ line }) => added.some((token) => token.line === line)));
  const { ambiguousImport, standardWildcard } = languageOf(diff.path)?.verifier ?? {};
  if (ambiguousImport?.test(statement)) return false;
  const isSuggested = error.text.replace(/[ \t]/g, "").includes(statement.replaceAll(" ", ""));
  if (isSuggested || WHOLE_LIBRARY.test(statement) || standardWildcard?.test(statement)) return true;

  const names = boundBy(added);
  const missing = names.filter((name) => error.callsUnknown(name));
  if (names.some((name) => !missing.includes(name) && HIDES_A_BUILTIN.test(name))) return false;
  return missing.length > 0 && missing.every((name) => hasOneSource(name, statement, context));
}

function boundBy(tokens: readonly DiffToken[]): string[] {
  return namesIn(codeOf(tokens).replace(/^from .* import /, "")).filter((name) => !IMPORT_WORD.test(name));
}

function hasOneSource(name: string, statement: string, context: RepairContext): boolean {
  const word = escapeRegExp(name);
  const renamed = new RegExp(String.raw`(\w+) (?:as|:) ${word}\b`).exec(statement)?.[1];
  if (renamed && !isShortFor(name, renamed)) return false;
  const module = new RegExp(`^\\w+ ${word} (?:from|= require \\() (\\S+)`).exec(statement)?.[1];
  if (module && !isShortFor(name.toLowerCase(), basename(module.toLowerCase().replace(/["']|node:/g, ""))))
    return false;
  const [home, ...others] = filesDefining(name, context);
  if (home)
    return others.length === 0 && [parse(home).name, basename(dirname(home))].some((it) => mentions(statement, it));
  const usual = homesOf(name, languageOf(context.diff.path)?.repair?.advanced?.standardNames ?? {});
  const isUsual = statement === `import ${name}` || usual.some((it) => mentions(statement.replaceAll(" . ", "."), it));
  if (usual.length > 0 && !isUsual) return false;
  // A plain value, such as `count` or `time`, is as likely to be a variable that was never set.
  const isCalled = new RegExp(String.raw`\b${word} ([.(!]|::)|(@|new) ${word}\b`).test(codeOf(context.diff.before));
  return isCalled || /^\p{Lu}/u.test(name) || /^from (math|string) /.test(statement);
}

/** As `np` is for `numpy`. */
function isShortFor(alias: string, name: string): boolean {
  return new RegExp(`^${[...alias].map(escapeRegExp).join(".*")}`).test(name);
}

function filesDefining(name: string, { otherFiles }: RepairContext): string[] {
  const word = escapeRegExp(name);
  const defines = new RegExp(
    String.raw`^((export|default|pub|public|async) )*(def|class|function|const|fn|struct|enum|interface|type) ${word}\b(?! = require)|^${word} =`,
    "m",
  );
  return otherFiles().flatMap(([path, text]) => (!isTestFile(path) && defines.test(text) ? path : []));
}

function isUnused({ removed, added, line }: TokenChange, { error, diff }: RepairContext): boolean {
  const said = error.saying(UNUSED);
  const isNamed = boundBy(removed).some((name) => mentions(said, name));
  return added.every(isLineStart) && isNamed && error.linesIn(diff.path).includes(line);
}

/** The same module, with the part of its path that was left out: `./`, `.js`, or `.abc` after `collections`. */
function completesPath(change: TokenChange, { error, diff }: RepairContext): boolean {
  if (!error.saying(NOT_FOUND)) return false;
  const bare = (tokens: readonly DiffToken[]): string => codeOf(tokens).replace(/(\/index)?\.[cm]?js\b|\.\/|["']/g, "");
  const isInModule = diff.after[change.to + change.added.length]?.text === "import";
  const isSamePath = bare(change.added) !== "" && bare(change.removed) === bare(change.added);
  return isSamePath || (isInModule && adds(change, /^\. \w+$/));
}

/** `import datetime` becomes `from datetime import datetime`, where the file never means the module. */
function importsFromSameName({ hunk }: TokenChange, { error, diff }: RepairContext): boolean {
  const name = /^import (\w+) → from \1 import \1$/.exec(`${codeOf(hunk.removed)} → ${codeOf(hunk.added)}`)?.[1];
  if (!name || !error.saying(new RegExp(`module '${name}' has no attribute|'module' object is not callable`)))
    return false;
  const members = [...codeOf(diff.before).matchAll(new RegExp(String.raw`\b${name} \. (\w+)`, "g"))];
  return members.every(([, member = ""]) => error.callsUnknown(member));
}

function exportsMissingName(change: TokenChange, { error, diff }: RepairContext): boolean {
  const line = codeOf(diff.oldLine(change.line));
  const name = adds(change, /^export$/)
    ? /(?:function|class|const|let) (\w+)/.exec(line)?.[1]
    : /^module \. exports = \{/.test(line) && adds(change, /^(, \w+|\w+ ,)$/) && namesIn(codeOf(change.added))[0];
  return Boolean(name && error.callsUnknown(name));
}
