import { commandsOfShell, type StartedCommand } from "../../../commands/programs.ts";
import { programOf, UNKNOWN, unwrap } from "../../../commands/wrappers.ts";
import type { Command } from "../../../core/command.ts";
import { LANGUAGES } from "../../../languages/index.ts";
import { parserFor } from "../../../syntax/parse.ts";
import { type ApprovalRule, type CommandContext, type Concern, operandsOf, type ProgramCall } from "./concern.ts";
import { destructive } from "./rules/destructive.ts";
import { install } from "./rules/install.ts";
import { network } from "./rules/network.ts";
import { push } from "./rules/push.ts";
import { unconfined } from "./rules/unconfined.ts";
import { commandsOfSnippet } from "./snippets.ts";

/** The first that objects to a call speaks for it. */
const RULES: readonly ApprovalRule[] = [destructive, push, install, network, unconfined];

const SHELLS = /^((ba|da|z|k)?sh|su)$/;
const MAX_NESTING = 12;

/** All that a command would do that needs a person's word, each thing once. */
export async function scan(command: Command, context: CommandContext): Promise<Concern[]> {
  const all = await callsOf({ words: [...command], cwd: context.cwd }, context.home, 0);
  const concerns = all
    .filter(({ args }) => !args.includes("--help") && args.join() !== "--version")
    .flatMap((call) => RULES.flatMap((rule) => rule(call, context, all) ?? []).slice(0, 1));
  return [...new Map(concerns.map((concern) => [concern.what, concern])).values()];
}

async function callsOf(step: StartedCommand, home: string, depth: number): Promise<ProgramCall[]> {
  const [first, ...args] = step.words;
  if (!first || depth > MAX_NESTING) return [];
  const calls: ProgramCall[] = [{ program: programOf(first), args, cwd: step.cwd }];
  for (const inner of await stepsWithin(step, home)) calls.push(...(await callsOf(inner, home, depth + 1)));
  return calls;
}

async function stepsWithin(step: StartedCommand, home: string): Promise<StartedCommand[]> {
  const { words, cwd, input } = step;
  const [first = "", ...args] = words;
  if (first === "eval") return [{ words: ["sh", "-c", args.join(" ")], cwd }];
  const wrapped = unwrap(words, input?.split(/\s+/) ?? [UNKNOWN]);
  if (wrapped) return [{ ...step, words: wrapped }];

  const program = programOf(first);
  if (SHELLS.test(program)) return commandsOfShell(codeIn(args, /^-[a-z]*c$/, input) ?? "", cwd, home);
  const language = LANGUAGES.find(({ script }) => script?.programs.test(program));
  const facts = language?.libraryCalls;
  const code = facts && codeIn(args, facts.codeFlag, input);
  const root = code && (await parserFor(language.grammar))(code);
  return root ? commandsOfSnippet(root, facts, { cwd, home, interpreter: program }) : [];
}

function codeIn(args: readonly string[], flag: RegExp, input: string | undefined): string | undefined {
  const words = args.flatMap((arg) => (arg.startsWith("--eval=") ? ["--eval", arg.slice("--eval=".length)] : arg));
  const at = words.findIndex((word) => flag.test(word));
  if (at !== -1) return words[at + 1];
  return operandsOf(args).length === 0 || args[0] === "-" ? input : undefined;
}
