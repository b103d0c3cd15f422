import type { Failure } from "../core/failure.ts";
import type { Guess } from "../core/judgement.ts";
import { overlayPatch, type Patch } from "../core/patch.ts";
import { once } from "./once.ts";
import type { Original } from "./original.ts";
import { restoreTests } from "./restore/index.ts";
import type { Trial } from "./trials.ts";

/** One patch under judgement, in the two forms in which it is run. */
export class Submission {
  static async of(delivered: Patch, original: Original, guess?: Guess): Promise<Submission> {
    const frozen = new Set(original.failure?.check.files.map((change) => change.path));
    const own = delivered.filter((change) => !frozen.has(change.path));
    const { patch, edited } = await restoreTests(own, await original.harness());
    return new Submission(original, delivered, original.options.allowTestEdits ? own : patch, edited, guess);
  }

  private constructor(
    readonly original: Original,
    readonly delivered: Patch,
    /** The patch without its edits to tests and their configuration, unless the user allowed those. */
    readonly judged: Patch,
    /** The files in which the patch edits or adds tests or their configuration. */
    readonly testEdits: readonly string[],
    /** Given for a hit of the search. */
    readonly guess: Guess | undefined,
  ) {}

  /** The edits that `judged` lacks. */
  get setAside(): readonly string[] {
    return this.original.options.allowTestEdits ? [] : this.testEdits;
  }

  readonly judgedTrial = once((failure: Failure) => this.runCheck(this.judged, failure));
  readonly deliveredTrial = once((failure: Failure) => this.runCheck(this.delivered, failure));

  private runCheck(patch: Patch, { check, runs }: Failure): Promise<Trial> {
    const { original } = this;
    return original.runTests(overlayPatch(patch, check.files), check.command, original.limitsAfter(runs[0]));
  }
}
