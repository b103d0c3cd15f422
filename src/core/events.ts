import type { ApprovalKind } from "./approval.ts";
import type { Suspect } from "./diagnosis.ts";
import type { CheckResult } from "./judgement.ts";
import { clip } from "./text.ts";
import type { Usage } from "./usage.ts";

export type Stage = "reproduce" | "diagnose" | "repair" | "verify" | "deliver";

/** All that a run says while it works. The terminal and the journal are both readers of this stream. */
export type RunEvent = Happening & {
  /** Which agent it comes from, if from any: `main`, `candidate-2`, or a path such as `main/3.1` for a sub-agent. */
  thread?: string;
};

type Happening =
  | { type: "started"; id: string }
  | { type: "stage"; stage: Stage; detail: string }
  | { type: "note"; text: string }
  | { type: "warning"; text: string }
  /** What is going on at this moment. It is shown live, and not kept. */
  | { type: "activity"; text: string }
  | { type: "suspects"; suspects: Suspect[] }
  | { type: "reply"; text: string; total: Usage }
  | { type: "tool-call"; id: string; tool: string; input: unknown }
  | { type: "tool-result"; id: string; tool: string; ok: boolean; output: string }
  /** A command waits for `Host.confirm`, which is given the same question. */
  | { type: "approval-asked"; kinds: ApprovalKind[]; question: string }
  | { type: "approval"; kinds: ApprovalKind[]; command: string; isAllowed: boolean; by: "host" | "settings" }
  | { type: "check"; check: CheckResult };

export type Emit = (event: RunEvent) => void;

/** A call in one short line. */
export function describeCall({ name, input }: { name: string; input: unknown }): string {
  const given: Record<string, unknown> = typeof input === "object" ? { ...input } : {};
  const subject =
    given.query ?? given.symbol ?? given.path ?? given.command ?? given.code ?? given.args ?? given.tasks ?? "";
  return clip(`${name} ${[subject].flat().join(" ").replace(/\s+/g, " ")}`.trim(), 120);
}
