import { basename, extname } from "node:path";
import { wordsOf } from "../commands/words.ts";
import { showCommand } from "../core/command.ts";
import type { Failure } from "../core/failure.ts";
import { textOf } from "../core/patch.ts";
import { isCrash, type Report } from "../core/report.ts";
import { outputAndMessages } from "../core/test-run.ts";
import { firstLine, unique } from "../core/text.ts";
import { isLibraryFile } from "../languages/frame-file.ts";
import { isSyntaxErrorType, needsImports } from "../languages/index.ts";
import type { Snapshot } from "../workspace/snapshot.ts";
import type { FailedTest } from "./test-code.ts";

const ERROR_NAME = /(?<![A-Za-z])[A-Z][A-Za-z]+(?:Error|Exception)(?![A-Za-z])/g;
const OWN_MISTAKE = /^(Name|Reference|Import|Load|ModuleNotFound|FileNotFound)Error$/;
const NOTHING_RAN =
  /can't open file|no tests ran|No test files found|No tests found|Could not find '|file or directory not found/;
const ONLY_LOOKS_AT_FILES = /^(!|\[\[?|test|[ef]?grep|rg|false|exit|diff|cmp|cat|ls)$/;

/** Why a failing check is no evidence of the reported bug, or null if it is. */
export function objectionTo(failure: Failure, report: Report, snapshot: Snapshot): string | null {
  return (
    failsByItsOwnFault(failure, report) ?? leavesTheProjectAlone(failure, snapshot) ?? failsAnotherWay(failure, report)
  );
}

function failsByItsOwnFault({ check, traces, runs: [run] }: Failure, report: Report): string | null {
  if (run.tests.length === 0 && NOTHING_RAN.test(run.execution.output)) {
    return "It fails without running any test. Only test files, and new files that the command names, are laid over the original code.";
  }
  const isOwn = (file: string): boolean => check.files.some(({ path }) => basename(path) === basename(file));
  const slip = traces.find(({ errorType, message, frames }) => {
    const isOwnMistake =
      isSyntaxErrorType(errorType) ||
      OWN_MISTAKE.test(errorType ?? "") ||
      /^(Cannot find (module|package)|module \S+ has no attribute)/.test(message);
    // A request for something new is rightly shown by a test that cannot find it.
    const [, missing] =
      /['"]([^'"]+)['"]/.exec(message.replace(/.*(export named|has no attribute)/, "")) ??
      /^(\w+) is not defined/.exec(message) ??
      [];
    const module = basename(missing ?? "").replace(/\.[cm]?[jt]s$/, "");
    const isAskedFor = missing && report.text.includes(module.replace(/.*\./, ""));
    const innermost = frames.find(({ file }) => !isLibraryFile(file));
    return isOwnMistake && !isAskedFor && innermost && isOwn(innermost.file);
  });
  return slip
    ? `It fails by a mistake of its own (${slip.errorType}: ${firstLine(slip.message)}), not by the bug.`
    : null;
}

export function leavesTheProjectAlone({ check, runs: [run] }: FailedTest, snapshot: Snapshot): string | null {
  const advice = "It does not run the project's code. Call the code, and assert on what it does.";
  const steps = showCommand(check.command).split(/&&|\|\|?|;/);
  if (steps.every((step) => ONLY_LOOKS_AT_FILES.test(step.trim().split(/\s/)[0] ?? ""))) return advice;
  const written = check.files.filter(({ path }) => needsImports(path));
  const isInline = run.runner === null && wordsOf(check.command).some((word) => /^-[ce]$/.test(word));
  if (written.length === 0 && !isInline) return null;

  const text = [showCommand(check.command), ...written.map(({ after }) => textOf(after))].join("\n");
  const words = new Set(text.match(/[\p{L}\d_-]+/gu));
  const parts = [...snapshot.files].flatMap((path) => path.split("/")).map((part) => basename(part, extname(part)));
  const namesProject = parts.some((part) => words.has(part.split(".")[0] ?? "") && !/^tests?$/.test(part));
  return namesProject || /(require\(|from |import\(?)\s*['"](?!node:|assert|fs|path)/.test(text) ? null : advice;
}

function failsAnotherWay({ traces, runs: [run] }: Failure, report: Report): string | null {
  const namesIn = (text: string): string[] =>
    unique(text.match(ERROR_NAME) ?? []).filter((name) => !/assert/i.test(name));
  const traced = namesIn(report.traces.map(({ errorType }) => errorType).join(" "));
  // An error that the body only mentions in passing rules out another crash, but not a failed assertion.
  const inProse = namesIn(traces.some(isCrash) ? report.text : firstLine(report.text));
  const expected = traced.length > 0 ? traced : inProse;
  const seen = outputAndMessages(run);
  if (expected.length === 0 || expected.some((name) => seen.includes(name))) return null;
  return `It fails, but not in the reported way: its output does not show ${expected.join(" or ")}.`;
}

/** Without an error's name, nothing tells a script's failure from the reported one. */
export function namesAnError({ text, traces }: Report): boolean {
  return traces.length > 0 || text.search(ERROR_NAME) !== -1;
}
