import { join } from "node:path";
import { wordsUpTo } from "../../commands/wrappers.ts";
import { isWithin } from "../../core/paths.ts";
import { filesOf } from "../../core/test-run.ts";
import { escapeRegExp, unique } from "../../core/text.ts";
import { sparedRoutes } from "../packages/selection.ts";
import { labelOf } from "../test-id.ts";
import type { WorkingFolder } from "../working-folder.ts";
import { type OptionSyntax, sortArguments } from "./arguments.ts";
import { isScriptTest, SCRIPT_FILE, SCRIPT_RUNNER } from "./javascript.ts";
import type { Runner, RunnerCall } from "./runner.ts";

const OPTIONS: OptionSyntax = {
  valued:
    /^(-[rC]|--(require|import|(experimental-)?loader|conditions|env-file(-if-exists)?|tsconfig|disable-(warning|proto)|unhandled-rejections|dns-result-order|experimental-(default-type|config-file|test-isolation)|allow-fs-(read|write)|test-(coverage-(in|ex)clude|global-setup|reporter(-destination)?|(name|skip)-pattern|concurrency|timeout|shard|isolation)))$/,
  choosing: /^--(test|watch|test-(name-pattern|shard|coverage-(lines|branches|functions)))$/,
};

const RESULT_LINE = /^(?:(?:not )?ok \d+ -|[✔✖](?! failing tests:)) (.+?)(?: \([\d.]+ms\))?$/gm;

export const nodeTest: Runner = {
  ...SCRIPT_RUNNER,
  name: "node:test",
  keyword: "--test",
  config: null,
  variables: /^NODE_TEST\w*$/,
  modules: /^(node:)?(test|assert(\/strict)?)$/,
  selector: / --test-(name|only|skip)/,
  counts: { passed: /^[#ℹ] pass (\d+)/gm, failed: /^[#ℹ] fail (\d+)/gm, skipped: /^[#ℹ] (?:skipped|todo) (\d+)/gm },

  launcherLength(words) {
    const length = wordsUpTo(/^(node|tsx)$/, words);
    const args = words.slice(length);
    return args.includes("--test") || sortArguments(args, OPTIONS).targets.slice(0, 1).some(isScriptTest) ? length : 0;
  },

  countsOnlyFiles(output) {
    return [...output.matchAll(RESULT_LINE)].every(([, name = ""]) => SCRIPT_FILE.test(name));
  },

  selectTests(call, tests) {
    // A subtest is reached only through its parent, which runs whole. A test in a suite can be asked for by itself.
    const titles = tests.map((test) => {
      const [outermost = ""] = labelOf(test).split(" > ");
      const suite = new RegExp(`\\b(describe|suite)\\(\\s*["'\`]${escapeRegExp(outermost)}["'\`]`);
      const text = call.cwd.workspace.snapshot.text(test.file ?? "") ?? "";
      return labelOf(test) === test.name || (suite.test(text) && !/\.test\(["'`]/.test(text)) ? test.name : outermost;
    });
    const patterns = unique(titles).map((title) => `--test-name-pattern=^${escapeRegExp(title)}$`);
    return argumentsFor(call, [...patterns, ...call.cwd.routesTo(filesOf(tests))]);
  },
  selectFiles: (call, files) => argumentsFor(call, call.cwd.routesTo(files)),

  // Files are named one by one: Node 20 takes no glob, and Node 22 no folder.
  selectAll(call, home) {
    const readsTypes = /tsx|ts-node|types|\.[cm]?ts\b/.test([...call.launcher, ...call.args].join(" "));
    const files = testFiles(home).filter((file) => readsTypes || /\.[cm]?js$/.test(file));
    return files.length > 0 ? argumentsFor(call, call.cwd.routesTo(files.map((file) => join(home.path, file)))) : null;
  },
  selectPackages(call, selection) {
    const { targets } = sortArguments(call.args, OPTIONS);
    const routes = sparedRoutes(selection);
    const kept = targets.filter((target) => !routes.some((route) => isWithin(route, target)));
    return kept.length > 0 && kept.length < targets.length
      ? call.args.filter((arg) => kept.includes(arg) || !targets.includes(arg))
      : null;
  },

  launcher: (home) => (home.program("node") ? ["node"] : null),
};

function argumentsFor({ args }: RunnerCall, chosen: readonly string[]): string[] {
  return [...sortArguments(args, OPTIONS).options, "--test", ...chosen];
}

function testFiles(home: WorkingFolder): string[] {
  const files = home.files().filter(isScriptTest);
  const own = files.filter((file) => /["']node:test["']/.test(home.text(file)));
  // A few such files in a project of another runner's are not its suite.
  return /"(vitest|jest|mocha)"/.test(home.text("package.json")) && own.length * 2 < files.length ? [] : own;
}
