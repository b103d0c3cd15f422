import type { Command } from "../../core/command.ts";
import type { Forge } from "../../forges/forge.ts";
import type { Repository } from "../../forges/index.ts";
import type { Host } from "../../run/host.ts";
import type { Settings } from "../../run/settings/schema.ts";
import type { Journal } from "../../store/journal.ts";
import type { Clone } from "../clone/clone.ts";

/** What every step of a job works with. */
export type Desk = {
  repository: Repository;
  forge: Forge;
  clone: Clone;
  host: Host & { journal: Journal };
  settings: Settings;
  defaultBranch: string;
  /** The default branch's commit when the job began. */
  tip: string;
  isPrivate: boolean;
  /** Where in the repository a run's commands ran, if not at its root. */
  subfolder?: string;
};

/** Where a patch goes. `lead` is the first line of a pull request, and says what it is for. */
export type Target =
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
  target: Target;
};

/** A job that needs no run. With no parts, it is not worth a word either. */
export type Remark = { parts: string[] };
