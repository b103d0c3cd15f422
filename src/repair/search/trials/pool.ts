import { availableParallelism } from "node:os";
import type { Copy } from "../../../workspace/copy.ts";
import type { Workspace } from "../../../workspace/workspace.ts";
import type { Outcome, Rig, Trial } from "./trial.ts";

/** Each rig has a copy of the project, so their number is bounded even on a large machine. */
const MAX_RIGS = 16;

/** Spreads trials over the cores. A further rig starts only once there is work for it. */
export class Pool {
  private readonly rigs: Rig[] = [];
  private readonly copies: Copy[] = [];
  private readonly size = Math.min(availableParallelism(), MAX_RIGS);
  readonly batch: number;

  constructor(
    private readonly workspace: Workspace,
    private readonly rigIn: (copy: Copy) => Rig,
    private readonly signal: AbortSignal,
  ) {
    this.batch = this.addRig().batch;
  }

  /** How many trials keep every core busy for a moment. */
  get appetite(): number {
    return this.size * this.batch * (this.batch > 1 ? 8 : 1);
  }

  /** An outcome for each trial, in order. Those that the deadline cut off have none. */
  async run(trials: readonly Trial[]): Promise<(Outcome | undefined)[]> {
    const wanted = Math.min(this.size, Math.ceil((this.size * trials.length) / this.appetite));
    while (this.rigs.length < wanted) this.addRig();
    const outcomes: (Outcome | undefined)[] = [];
    let next = 0;
    const work = async (rig: Rig): Promise<void> => {
      while (next < trials.length && !this.signal.aborted) {
        const start = next;
        next += rig.batch;
        for (const [offset, outcome] of (await rig.run(trials.slice(start, next))).entries())
          outcomes[start + offset] = outcome;
      }
    };
    const failed = (await Promise.allSettled(this.rigs.map(work))).find((ending) => ending.status === "rejected");
    if (failed && !this.signal.aborted) throw failed.reason;
    return outcomes;
  }

  async stop(): Promise<void> {
    await Promise.all(this.rigs.map((rig) => rig.stop()));
    for (const copy of this.copies.splice(0)) this.workspace.takeBack(copy);
  }

  private addRig(): Rig {
    const copy = this.workspace.lendCopy();
    const rig = this.rigIn(copy);
    this.copies.push(copy);
    this.rigs.push(rig);
    return rig;
  }
}
