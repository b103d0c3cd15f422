import { basename, dirname, parse } from "node:path";
import { mentions } from "../../core/text.ts";
import { languageOf } from "../../languages/index.ts";
import { moduleName } from "../../languages/module-name.ts";
import { isAutoloaded } from "../../runners/facts.ts";
import { RUNNERS } from "../../runners/tools/index.ts";
import { isNamedAsExpected } from "./data-files.ts";
import type { Harness } from "./harness.ts";
import { restoreTestsBesideProgram } from "./inline-tests.ts";
import type { Restorer } from "./restorer.ts";

const NAMED_AS_HELPER =
  /(^|[/._-])(test(ing|utils?|helpers?|lib|kit)|support|helpers?|assert\w*|checks?|matchers?|mocks?|fakes?|stubs?)([/._-]|$)/i;
const NAMED_AS_CASES = /(^|[/._-])(cases|samples|vectors|answers)([/._-]|$)/i;
const ASSERTS = /\b([Aa]ssert|expect\(|testing\.T)/;
const DEFINES_TESTS = /\bdef test|\b(test|it|describe)(\.\w+)?\(|\bfunc Test|[@[][Tt]est\b|\bassert\b/;
const IMPORT = /^.*\b(import|require|use|include)\b.*$/gm;

/** Tests, their fixtures and helpers, and the scripts that run them. */
export const restoreTestFile: Restorer = async (change, harness) => {
  const { path, before, after } = change;
  if (!harness.isTest(path)) return before && isHelper(path, harness) ? "whole" : null;
  if (!harness.isCode(path)) return "whole";
  if (before && isMisnamedProgram(path, harness)) return null;
  if (before && after && holdsTheProgram(path, harness)) return restoreTestsBesideProgram(change, true);
  return "whole";
};

/** Code outside the test folders that only tests use, and that holds their assertions or their expected values. */
function isHelper(path: string, harness: Harness): boolean {
  const asserts = (text: string): boolean => ASSERTS.test(text) || RUNNERS.some(({ name }) => mentions(text, name));
  const holdsAssertions =
    (NAMED_AS_HELPER.test(path) || holdsFailedAssertion(path, harness)) && asserts(harness.textOf(path));
  if (!harness.isCode(path) || !(holdsAssertions || NAMED_AS_CASES.test(path) || isNamedAsExpected(path))) return false;
  const { name } = parse(path);
  const others = [...harness.moduleNames(path)].filter((other) => other !== "." && !mentions(path, other));
  const tests = harness.codeFiles("tests");
  const subjectOf = (test: string): string => basename(test).replace(/^test_|[._](test|spec)(?=\.)/, "");
  const hasOwnTests = tests.some((test) => subjectOf(test).startsWith(`${name}.`));
  const testsSomethingElse = tests.some((test) => others.some((other) => mentions(harness.textOf(test), other)));
  return testsSomethingElse && !hasOwnTests && !isImportedByProgram(path, harness);
}

function holdsFailedAssertion(path: string, { failure, snapshot }: Harness): boolean {
  return (failure?.traces ?? []).some(
    ({ errorType, frames }) =>
      /assert/i.test(errorType ?? "") && frames.flatMap(({ file }) => snapshot.resolve(file) ?? [])[0] === path,
  );
}

/** Such as `src/spec/parser.js`, or a framework's own `test/client.py`. */
function isMisnamedProgram(path: string, harness: Harness): boolean {
  const isTopLevelTests = /^(tests?|specs?|__tests__|e2e)\/|(^|\/)src\/test\//.test(path);
  const isNamed = harness.lines.some(({ files }) => files.includes(path));
  if (isTopLevelTests || isNamed || harness.reported.has(path)) return false;
  return !DEFINES_TESTS.test(harness.textOf(path)) && isImportedByProgram(path, harness);
}

function isImportedByProgram(path: string, harness: Harness): boolean {
  const { dir } = parse(path);
  const module = moduleName(path);
  return harness.codeFiles("program").some((file) => {
    const text = harness.textOf(file);
    if (file === path || /config|setup/.test(basename(file)) || !text.includes(module)) return false;
    const isNear = (line: string): boolean => dirname(file) === (dir || ".") || !dir || mentions(line, basename(dir));
    return text.match(IMPORT)?.some((line) => mentions(line, module) && isNear(line));
  });
}

/** A failing test file that uses nothing else in the project can only be testing code of its own. */
function holdsTheProgram(path: string, harness: Harness): boolean {
  const text = harness.textOf(path);
  const usesHelpers = harness
    .codeFiles("tests")
    .some((file) => file !== path && (isAutoloaded(file) || mentions(text, parse(file).name)));
  const readsFiles = /\b(open|read\w*|Path|subprocess|child_process|load\w*)\b/.test(text);
  const language = languageOf(path);
  const needsImports = Boolean(language?.ecosystem && !language.files.sharedScope);
  return harness.reported.has(path) && needsImports && !usesHelpers && !readsFiles && !harness.exercisesProgram(text);
}
