import type { Command } from "../../core/command.ts";

/** Where a patch goes. `lead` is the first line of a pull request, and says what it is for. */
export type PatchTarget =
  | { kind: "pull-request"; branch: string; base: string; lead: string | null }
  | { kind: "branch"; branch: string; url: string }
  | { kind: "comment"; why: string };

export type Task = {
  commit: string;
  isTrusted: boolean;
  report: string | undefined;
  background?: string;
  /** Digests of the review comments that the task takes account of. */
  reviews?: string[];
  command?: Command;
  /** A person's latest words, for a run that waits for them. */
  reply?: string;
  /** The people whose comments the report leaves out. */
  unread?: string[];
  /** What is delivered: any patch that holds, only one that a failing check proves, or only words. */
  wants: "change" | "proof" | "answer";
  target: PatchTarget;
};

/** A job that needs no run. With no parts, it is not worth a word either. */
export type CommentOnly = { parts: string[] };
