import type { Command } from "../../../core/command.ts";
import { parseFile } from "../../../languages/parse.ts";
import { type Concern, type Invocation, operandsOf, type Rule, type Surroundings, UNKNOWN } from "./concern.ts";
import { destructive } from "./rules/destructive.ts";
import { install } from "./rules/install.ts";
import { network } from "./rules/network.ts";
import { push } from "./rules/push.ts";
import { unconfined } from "./rules/unconfined.ts";
import { type Step, shellSteps } from "./shell.ts";
import { snippetSteps } from "./snippets.ts";
import { programOf, unwrap } from "./wrappers.ts";

/** The first that objects to an invocation speaks for it. */
const RULES: readonly Rule[] = [destructive, push, install, network, unconfined];

/** Programs that run code from an argument or from their input. `file` only chooses the grammar. */
const INTERPRETERS = [
  { programs: /^((ba|da|z|k)?sh|su)$/, flag: /^-[a-z]*c$/, file: "code.sh", steps: shellSteps },
  { programs: /^python$/, flag: /^-[A-Za-z]*c$/, file: "code.py", steps: snippetSteps },
  { programs: /^(node|bun)$/, flag: /^(-e|-p|-pe|--eval|--print)$/, file: "code.js", steps: snippetSteps },
  { programs: /^(tsx|ts-node|npx)$/, flag: /^(-e|--eval)$/, file: "code.ts", steps: snippetSteps },
];
const MAX_NESTING = 12;

/** All that a command would do that needs a person's word, each thing once. */
export async function scan(command: Command, surroundings: Surroundings): Promise<Concern[]> {
  const all = await invocationsOf({ words: [...command], cwd: surroundings.cwd }, surroundings.home, 0);
  const concerns = all
    .filter(({ args }) => !args.includes("--help") && args.join() !== "--version")
    .flatMap((invocation) => RULES.flatMap((rule) => rule(invocation, surroundings, all) ?? []).slice(0, 1));
  return [...new Map(concerns.map((concern) => [concern.what, concern])).values()];
}

async function invocationsOf(step: Step, home: string, depth: number): Promise<Invocation[]> {
  const [first, ...args] = step.words;
  if (!first || depth > MAX_NESTING) return [];
  const invocations: Invocation[] = [{ program: programOf(first), args, cwd: step.cwd }];
  for (const inner of await stepsWithin(step, home)) invocations.push(...(await invocationsOf(inner, home, depth + 1)));
  return invocations;
}

async function stepsWithin(step: Step, home: string): Promise<Step[]> {
  const { words, cwd, input } = step;
  const [first = "", ...args] = words;
  if (first === "eval") return [{ words: ["sh", "-c", args.join(" ")], cwd }];
  const wrapped = unwrap(words, input?.split(/\s+/) ?? [UNKNOWN]);
  if (wrapped) return [{ ...step, words: wrapped }];

  const interpreter = INTERPRETERS.find(({ programs }) => programs.test(programOf(first)));
  const code = interpreter && codeIn(args, interpreter.flag, input);
  const parsed = interpreter && code ? await parseFile(interpreter.file, code) : null;
  return interpreter && parsed ? interpreter.steps(parsed.root, cwd, home) : [];
}

function codeIn(args: readonly string[], flag: RegExp, input: string | undefined): string | undefined {
  const words = args.flatMap((arg) => (arg.startsWith("--eval=") ? ["--eval", arg.slice("--eval=".length)] : arg));
  const at = words.findIndex((word) => flag.test(word));
  if (at !== -1) return words[at + 1];
  return operandsOf(args).length === 0 || args[0] === "-" ? input : undefined;
}
