import { basename, join } from "node:path";
import type { Transform } from "sucrase";
import { shellLineOf } from "../../core/command.ts";
import { messageOf } from "../../core/errors.ts";
import { nameOf } from "../../syntax/expressions.ts";
import { field, nodesOfType } from "../../syntax/tree.ts";
import type { Insertion, ProbeFacts, ServerPlan } from "../facts/probe.ts";

const SERVED_RUNNERS = ["node:test", "mocha", "jest", "vitest"];
/** Module mocks, fake timers, snapshots and browser environments. */
const NEEDS_ITS_RUNNER = /\b(jest|vi)\.(?!fn|spyOn|\w+AllMocks)\w+\(|\.to\w+Snapshot\(|@(jest|vitest)-environment/;

export const probe: ProbeFacts = {
  loaders(probes) {
    const value = `--require ${JSON.stringify(join(probes, "node/preload.cjs"))}`;
    return [{ variable: "NODE_OPTIONS", separator: " ", value }];
  },
  shims: ["node"],
  watch: { programs: /^(node|np[mx]|pnpm|yarn|tsx|jest|vitest|mocha)$/ },

  planServer({ command, script, runner, testFiles, textOf }, probes) {
    const isScript = script !== null && shellLineOf(command) === null;
    const entries = isScript ? [script] : SERVED_RUNNERS.includes(runner ?? "") ? testFiles : [];
    if (entries.length === 0 || entries.some((file) => NEEDS_ITS_RUNNER.test(textOf(file)))) return null;
    const program = command.find((word) => basename(word) === "node") ?? "node";
    const server = [program, "--max-old-space-size=1024", join(probes, "node/search/server.cjs")];
    return {
      command: ["sh", "-c", 'exec "$@" 3<&0 4>&1 <>/dev/null >&0 2>&0', "sh", ...server],
      entries,
      args: isScript ? command.slice(1 + command.findIndex((word) => basename(word) === basename(script))) : [],
      // It cannot stop a loop that runs after an `await`.
      endsHangs: false,
      compileError: /Transform(Error| failed)|PARSE_ERROR|Failed to parse source|\bTS\d{4,5}\b/,
      translate,
    };
  },

  recording: {
    isReplayable: (node) =>
      nameOf(node) !== "constructor" &&
      !node.children.some(({ type }) => ["async", "*", "get", "set"].includes(type)) &&
      nodesOfType(node, ["super"]).length === 0,
    insertions(text, functions, probes, log) {
      const probe = JSON.stringify(join(probes, "node/calls/neighbours.cjs"));
      // This one expression loads the probe in CommonJS, in a module and inside a runner's own loader.
      const run = `process.getBuiltinModule("module").createRequire(${probe})(${probe}).run`;
      const wrappers = functions.flatMap(({ node, label }): Insertion[] => {
        const isArrow = node.type === "arrow_function";
        const self = !isArrow && /\bthis\b/.test(node.text) ? "this" : "undefined";
        const call = `${run}(${JSON.stringify(log)}, "${label}", ${self}, given,`;
        const start = (isArrow ? node : (field(node, "parameters") ?? node)).startIndex;
        return [
          [start, isArrow ? `(...given) => ${call} ` : `(...given) { return ${call} function `],
          [node.endIndex, isArrow ? ")" : "); }"],
        ];
      });
      return [...wrappers, [text.startsWith("#!") ? text.indexOf("\n") + 1 : 0, "// @ts-nocheck\n"]];
    },
  },
};

/** TypeScript or an ES module as CommonJS with the same line numbers, which the probe can load again and again. */
const translate: ServerPlan["translate"] = async (path, text) => {
  const { transform } = await import("sucrase");
  const transforms: Transform[] = ["imports"];
  if (/\.[cm]?tsx?$/.test(path)) transforms.push("typescript");
  if (path.endsWith("x")) transforms.push("jsx");
  try {
    return { code: transform(text, { transforms, disableESTransforms: true }).code };
  } catch (error) {
    const [, message = messageOf(error), line = "1"] = /^(.*) \((\d+):\d+\)$/.exec(messageOf(error)) ?? [];
    return { message, line: Number(line) };
  }
};
