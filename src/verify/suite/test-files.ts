import { basename } from "node:path";
import { isTestFile } from "../../languages/test-files.ts";
import { definedTests } from "../../runners/index.ts";
import type { Original } from "../original.ts";

const HELPER = /^(conftest|__init__)\.py$|helper|util|common|setup|support|config/i;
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
    const isNamedSo = TEST_EXTENSION.test(name) || (isTestFile(name) && harness.isCode(path) && !HELPER.test(name));
    const mayHoldTests = isTestFile(path) || (path.endsWith(".rs") && harness.textOf(path).includes("#[test]"));
    if (isNamedSo || (mayHoldTests && (await definedTests(path, harness.textOf(path))).length > 0)) found.push(path);
  }
  return found;
}
