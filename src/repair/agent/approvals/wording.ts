import type { ApprovalKind } from "../../../core/approval.ts";
import { headAndTail, indent, unique } from "../../../core/text.ts";
import type { Concern } from "./concern.ts";

const MAX_SHOWN_LENGTH = 3000;

/** What a yes does and does not give, for the person before it and for the model after it. */
const IN_A_SANDBOX: Record<ApprovalKind, string> = {
  network: "Only this command gets the network, this machine's services included.",
  install:
    "What it installs may be gone after this command, and reaches neither the verifier's fresh copies nor the user's environment.",
  push: "The private copy has no remote and no token, so this is likely to fail. `--branch` delivers a verified patch.",
  destructive: "It runs in the sandbox, where it can spoil only the private copy.",
};
const UNCONFINED = "There is no sandbox: it acts on this machine with the user's rights.";
const AS_THE_CHECK = "As the check, it runs several times, now and whenever a patch is verified.";

type ApprovalRequest = { shown: string; concerns: readonly Concern[]; isSandboxed: boolean; isCheck: boolean };

export function kindsOf(concerns: readonly Concern[]): ApprovalKind[] {
  return unique(concerns.map(({ kind }) => kind));
}

export function termsOf({ concerns, isSandboxed, isCheck }: ApprovalRequest, opensNetwork: boolean): string {
  const kinds = unique<ApprovalKind>([...(opensNetwork ? ["network" as const] : []), ...kindsOf(concerns)]);
  return [
    ...(isSandboxed ? kinds.map((kind) => IN_A_SANDBOX[kind]) : [UNCONFINED]),
    ...(isCheck ? [AS_THE_CHECK] : []),
  ].join(" ");
}

export function questionOf({ shown, concerns }: ApprovalRequest, terms: string): string {
  const command = indent(headAndTail(shown, MAX_SHOWN_LENGTH), "    ");
  return `The model asks to run:\n${command}\n${wouldDo(concerns)} ${terms}\nAllow it?`;
}

export function refusalOf({ concerns }: ApprovalRequest): string {
  const advice = kindsOf(concerns).includes("install")
    ? "If the fix needs a missing package, call give_up and name the command that installs it."
    : "Do not try it another way: go on without it, or call give_up and say what you need.";
  return `Refused, and nothing was run. ${wouldDo(concerns)} That needs a person's approval, which was not given. ${advice}`;
}

export function checkRefusalOf({ concerns }: ApprovalRequest): string {
  return `Refused, and nothing was run. ${wouldDo(concerns)} The verifier repeats a check without the network, unless the user passes --allow-network. Write one that works offline.`;
}

function wouldDo(concerns: readonly Concern[]): string {
  return `It would ${concerns.map(({ what }) => what).join(", and ")}.`;
}
