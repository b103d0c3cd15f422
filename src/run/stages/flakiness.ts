import { showCommand } from "../../core/command.ts";
import type { Failure } from "../../core/failure.ts";
import type { Verify } from "../../core/judgement.ts";
import { passesOnRepeat } from "../../reproduce/index.ts";
import type { Context } from "../context.ts";

const answers = new WeakMap<Failure, Promise<boolean>>();

/** Repeats a quick check on the original code, the first time that it is asked. */
export function isFlaky({ workspace, settings }: Context, failure: Failure): Promise<boolean> {
  const answer =
    answers.get(failure) ?? passesOnRepeat(workspace, failure, settings.commandTimeout ?? null).catch(() => false);
  answers.set(failure, answer);
  return answer;
}

export function flakiness({ check }: Failure): { verdict: "flaky"; reason: string } {
  return {
    verdict: "flaky",
    reason: `\`${showCommand(check.command)}\` both passes and fails on the same code, so no patch can be proved with it.`,
  };
}

/** The verifier's two runs on each side miss many a flaky check. The repeats can take back its first check. */
export function withRepeats(verify: Verify, context: Context, failure: Failure): Verify {
  return async (patch) => {
    const judgement = await verify(patch);
    if (judgement.verdict === "flaky" || !(await isFlaky(context, failure))) return judgement;
    const { verdict, reason } = flakiness(failure);
    const check = { name: "reproduces", ok: false, detail: reason };
    context.emit({ type: "check", check });
    return { ...judgement, verdict, reason, checks: [check] };
  };
}
