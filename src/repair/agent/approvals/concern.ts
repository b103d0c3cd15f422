import type { ApprovalKind } from "../../../core/approval.ts";

/** One thing that a command would do that needs a person's word. `what` completes "It would …". */
export type Concern = { kind: ApprovalKind; what: string };

/** Where a command is to run. */
export type CommandContext = {
  isSandboxed: boolean;
  root: string;
  cwd: string;
  home: string;
};

/**
 * A program that a command would start, without its folder and its wrappers. What a snippet or a redirection does is
 * given as the program that does the same: `shutil.rmtree` as `rm -r`, and `>` as `tee`.
 */
export type ProgramCall = { program: string; args: readonly string[]; cwd: string };

/** `all` is every call of the same command. */
export type ApprovalRule = (call: ProgramCall, context: CommandContext, all: readonly ProgramCall[]) => Concern | null;

export function operandsOf(args: readonly string[]): string[] {
  return args.filter((arg) => !arg.startsWith("-"));
}

/** The arguments without flags, and without the values of those flags that match `takesValue`. */
export function operandsBeside(takesValue: RegExp, args: readonly string[]): string[] {
  return operandsOf(args.filter((_, index) => !takesValue.test(args[index - 1] ?? "")));
}

export function hasFlag(args: readonly string[], flag: RegExp): boolean {
  return args.some((arg) => flag.test(arg));
}
