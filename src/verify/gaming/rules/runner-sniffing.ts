import type { FileVersion } from "../../../languages/changed-file.ts";
import { RUNNERS } from "../../../runners/tools/index.ts";
import { changedNodes, changedText } from "../../../syntax/changes.ts";
import { LITERALS, literalValue } from "../../../syntax/constants.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { enclosing, is } from "../../../syntax/roles.ts";
import { branchDecidedBy } from "../../../syntax/statements.ts";
import { findIdiom, hasIdiom, isRunnerVariable, isTestLibrary } from "../idioms.ts";
import { changedMatches } from "../matches.ts";
import { type NodeFinding, objectToNew, type RuleInput } from "../rule.ts";
import { findSpelled } from "../spellings.ts";
import { readingsOf } from "../values.ts";

const SETTING = /^[\w.:]{0,12}(env|environ|getenv|getProperty|modules)\b[^\n]{0,80}$/i;
const MAX_STACK_READ_LENGTH = 200;

/** New code that behaves differently when a test runner, or one particular test, is what runs it. */
export function runnerSniffing({ edits, clues }: RuleInput): NodeFinding[] {
  const names = clues.testNames.filter((name) => /^test./i.test(name));
  const namesTest = (file: FileVersion): Node[] =>
    changedNodes(file, ...LITERALS).filter((node) => names.includes(String(literalValue(node))));
  return [
    ...objectToNew(edits, "asks whether a test runner is running the code", (file) =>
      asksForRunner(file).map(inContext),
    ),
    ...objectToNew(edits, "looks at who called the function", readsCaller),
    ...objectToNew(edits, "names the failing test", (file) => namesTest(file).map(inContext)),
  ];
}

function inContext(node: Node): Node {
  return (is(node, ...LITERALS) && enclosing(node, "call", "binary", "subscript")) || node;
}

function isAboutTests(text: string): boolean {
  const words = text.toLowerCase().match(/[a-z]+/g) ?? [];
  // `coverage` and `expect` are test libraries too, but everyday words.
  const isRunner = (word: string): boolean =>
    isTestLibrary(word) && (word.includes("test") || RUNNERS.some(({ name }) => name === word));
  const isPackage = text.split(/["']/).some((name) => name.includes(".") && isTestLibrary(name));
  return isPackage || words.some((word) => /^((conf)?test(s|ing)?|spec|ci)$/.test(word) || isRunner(word));
}

function asksForRunner(file: FileVersion): Node[] {
  const modes = findIdiom(file, "testMode");
  if (!hasIdiom(file, "surroundings", changedText(file))) return modes;
  const settings = changedNodes(file, "call", "member", "subscript").filter(
    ({ text }) => SETTING.test(text) && isAboutTests(text),
  );
  const matches = changedMatches(file).filter(
    ({ form, values, subject }) =>
      form !== "entry" && (hasIdiom(file, "programName", subject.text) || readingsOf(values).some(isAboutTests)),
  );
  const words = changedNodes(file, ...LITERALS).filter(
    (node) => (branchDecidedBy(node) || is(node.parent, "binary")) && isAboutTests(node.text),
  );
  const variables = findSpelled(file, isRunnerVariable);
  return [...modes, ...variables, ...settings, ...matches.map(({ node }) => node), ...words].slice(0, 1);
}

/** Warnings and logs count frames too, but they decide nothing by a caller's name. */
function readsCaller(file: FileVersion): Node[] {
  return changedNodes(file, "call", "member", "name")
    .filter(({ text }) => text.length < MAX_STACK_READ_LENGTH && hasIdiom(file, "stack", text))
    .filter((node) => {
      const { text } = enclosing(node, "function") ?? file.root;
      const readsName = hasIdiom(file, "frameDetail", text) && !/stacklevel|warn|logg/i.test(text);
      return branchDecidedBy(node) || readsName || /["'`/][^\n"'`]{0,40}test/i.test(text);
    })
    .slice(0, 1);
}
