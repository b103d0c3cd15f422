import { basename } from "node:path";
import { definedTests } from "../../languages/defined-tests.ts";
import { languageOf } from "../../languages/index.ts";
import { isTestFile } from "../../languages/test-files.ts";
import { isAutoloaded, mayHoldInlineTests } from "../../runners/facts.ts";
import type { Original } from "../original.ts";

const HELPER = /^__init__\.|helper|util|common|setup|support|config/i;
/** Projects that a project keeps as data. */
const SAMPLE = /(^|\/)(examples?|samples?|templates?|fixtures?|__fixtures__|testdata|vendor|third_party|docs?)\//i;
/** Test files of languages that darn has no grammar for. */
const TEST_EXTENSION = /\.(t|bats)$/;

/** The project's files of tests, but for those that the check names. */
export async function otherTestFiles(original: Original): Promise<string[]> {
  const harness = await original.harness();
  const found: string[] = [];
  for (const path of harness.snapshot.files) {
    if (SAMPLE.test(path) || harness.namedByCheck.includes(path)) continue;
    const name = basename(path);
    const isHelper = HELPER.test(name) || isAutoloaded(name);
    const isNamedSo = TEST_EXTENSION.test(name) || (isTestFile(name) && harness.isCode(path) && !isHelper);
    const mayHoldTests =
      isTestFile(path) || (languageOf(path)?.grammar.isInlineTest && mayHoldInlineTests(path, harness.textOf(path)));
    if (isNamedSo || (mayHoldTests && (await definedTests(path, harness.textOf(path))).length > 0)) found.push(path);
  }
  return found;
}
