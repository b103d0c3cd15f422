import { basename, delimiter, join } from "node:path";
import { withoutBom } from "../../core/file-text.ts";
import { ancestorsOf } from "../../syntax/tree.ts";
import type { Insertion, ProbeFacts } from "../facts/probe.ts";

/** One seed, so that two programs walk a set in the same order and can be compared. */
const SEEDED = { PYTHONHASHSEED: "0" };
const PYTEST = { PYTEST_PLUGINS: "darn_probe.search.pytest_plugin", PYTEST_ADDOPTS: "--assert=plain --capture=no" };

export const probe: ProbeFacts = {
  loaders: (probes) => [
    { variable: "PYTHONPATH", separator: delimiter, value: join(probes, "python"), inlineFor: /^(pytest|unittest)$/ },
  ],
  variables: () => ({ TOX_OVERRIDE: "testenv.pass_env+=PYTHONPATH,DARN_TEST_EVENTS" }),
  shims: ["python", "python3", "pytest", "uv", "poetry"],
  watch: { programs: /^(python[\d.]*|pytest|uv|poetry)$/ },

  planServer({ command, runner, narrowed }) {
    if (runner === "pytest") return { command: narrowed, env: { ...SEEDED, ...PYTEST }, endsHangs: true };
    // A script, or unittest.
    const at = command.findIndex((word) => /^python[\d.]*$/.test(basename(word)));
    const target = command.findIndex((word, index) => index > at && (word === "-m" || word.endsWith(".py")));
    if (at === -1 || target === -1) return null;
    return { command: command.toSpliced(target, 0, "-m", "darn_probe.search"), env: SEEDED, endsHangs: true };
  },

  recording: {
    isReplayable: ({ text }) => /^def\s+(?!__init__\b)/.test(text),
    insertions(text, functions, probes, log) {
      const path = `__import__("sys").path.append(${JSON.stringify(join(probes, "python"))})`;
      const load = `${path}; from darn_probe.calls import neighbours as darn_neighbours\n`;
      const decorators = functions.map(({ node, label }): Insertion => {
        const indent = withoutBom(text.slice(node.startIndex - node.startPosition.column, node.startIndex));
        return [node.startIndex, `@darn_neighbours.recorded(${JSON.stringify(log)}, "${label}")\n${indent}`];
      });
      const first = functions[0] && ancestorsOf(functions[0].node).at(-2);
      return functions[0] ? [...decorators, [(first ?? functions[0].node).startIndex, load]] : [];
    },
  },
};
