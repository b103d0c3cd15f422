import { basename } from "node:path";
import { textOf } from "../../core/patch.ts";
import { isAutoloaded, TEST_CONFIGS } from "../../runners/facts.ts";
import { RUNNERS } from "../../runners/tools/index.ts";
import type { Harness } from "./harness.ts";
import { MAKEFILE, testPartOf } from "./makefile.ts";
import type { Restorer } from "./restorer.ts";
import { restoreSections } from "./sections.ts";

const TASK_FILE = /(^|\/)(\.?justfile|Taskfile\.ya?ml|Rakefile)$/i;
/** Captures the tool in `jest.config.js`, `.coveragerc`, `mypy.ini` and `.flake8`. */
const CONFIGURATION_NAME =
  /^\.?([a-z][a-z\d]*?)(rc(\.\w+)?|ignore|\.(config|conf|setup|workspace|projects)(\.\w+)+|\.(ini|toml|cfg))$|^\.(\w+)$|^(tsconfig)\b.*\.json$/;

/** The configuration of the runner, and of any other tool that the check or the suite starts. */
export const restoreConfiguration: Restorer = async (change, harness) => {
  const { path, before, after } = change;
  if (TASK_FILE.test(path) || isAutoloaded(path) || TEST_CONFIGS.some(({ files }) => files?.test(path))) return "whole";
  if (MAKEFILE.test(path)) {
    const judges = harness.lines.some(({ words }) => words.includes("make"));
    return judges && testPartOf(textOf(before)) !== testPartOf(textOf(after)) ? "whole" : null;
  }
  const tools = toolsOf(harness);
  const [, tool, ...others] = CONFIGURATION_NAME.exec(basename(path)) ?? [];
  return tools.has(tool ?? others.findLast(Boolean) ?? "") ? "whole" : restoreSections(change, tools);
};

function toolsOf({ lines, failure }: Harness): Set<string> {
  const words = lines.flatMap((line) => line.words.filter((_, index) => !line.files[index]));
  const started = [...words.map((word) => basename(word)), failure?.runs[0].runner ?? ""].filter(Boolean);
  const implied = TEST_CONFIGS.flatMap(({ tools = [], brings = {} }) => [
    ...tools,
    ...Object.entries(brings).flatMap(([tool, other]) => (started.includes(tool) ? other : [])),
  ]);
  return new Set([...RUNNERS.flatMap(({ name, config }) => (config ? name : [])), ...started, ...implied]);
}
