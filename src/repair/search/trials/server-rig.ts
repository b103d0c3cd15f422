import { join, relative } from "node:path";
import { createInterface } from "node:readline";
import type { Failure } from "../../../core/failure.ts";
import { WHOLE_SECONDS } from "../../../core/time-limits.ts";
import type { Conversation, Copy } from "../../../workspace/copy.ts";
import type { Program } from "../candidate.ts";
import { readReply } from "./replies.ts";
import type { ServerPlan } from "./servers.ts";
import { translate } from "./translate.ts";
import { BROKEN, type Outcome, type Rig, type Trial } from "./trial.ts";

const MIN_PATIENCE_SECONDS = 10;
const MAX_LIFE_SECONDS = 10 * WHOLE_SECONDS;

type Session = { talk: Conversation; lines: AsyncIterator<string> };

/** Hands trials to a probe that stays running, and starts it again when a trial kills it or gets it stuck. */
export class ServerRig implements Rig {
  readonly batch = 8;
  private session: Session | null = null;
  private readonly patience: number;

  constructor(
    private readonly copy: Copy,
    private readonly plan: ServerPlan,
    private readonly failure: Failure,
    /** The files that trials are likely to change. */
    private readonly originals: Program,
    private readonly signal: AbortSignal,
  ) {
    const { ending, milliseconds } = failure.runs[0].execution;
    this.patience = MIN_PATIENCE_SECONDS + (ending.kind === "exited" ? (3 * milliseconds) / 1000 : 0);
  }

  async run(trials: readonly Trial[]): Promise<Outcome[]> {
    if (trials.length === 0) return [];
    const isNew = !this.session;
    const session = this.session ?? this.start();
    send(
      session,
      trials.map(({ program, ...rest }) => ({ ...rest, files: this.inside(program) })),
    );
    const outcomes: Outcome[] = [];
    for (const trial of trials) {
      const outcome = await this.hear(session, this.patienceFor(trial, isNew));
      if (outcome) outcomes.push(outcome);
      else {
        await this.stop();
        return this.signal.aborted
          ? outcomes
          : [...outcomes, BROKEN, ...(await this.run(trials.slice(outcomes.length + 1)))];
      }
    }
    return outcomes;
  }

  async stop(): Promise<void> {
    const { session } = this;
    this.session = null;
    await session?.talk.stop();
  }

  /** Python's server watches its own children. Node's cannot stop a loop that runs after an `await`. */
  private patienceFor({ purpose, seconds }: Trial, isNew: boolean): number {
    const watchesItself = this.plan.entries.length === 0;
    return watchesItself || isNew || purpose !== "screen"
      ? 3 * this.patience
      : Math.min(this.patience, 2 + 20 * seconds);
  }

  private start(): Session {
    const { copy, plan, failure } = this;
    const { tests, runner } = failure.runs[0];
    copy.reset(failure.check.files);
    const talk = copy.converse(plan.command, {
      env: plan.env,
      timeoutSeconds: MAX_LIFE_SECONDS,
      signal: this.signal,
    });
    const originals = this.inside(this.originals);
    this.session = { talk, lines: createInterface(talk.output)[Symbol.asyncIterator]() };
    send(this.session, {
      root: copy.rootInside,
      originals,
      editable: Object.keys(originals),
      entries: plan.entries.map((file) => join(copy.rootInside, file)),
      args: plan.args,
      isScript: runner === null,
      runner,
      ignored: tests.filter(({ id }) => failure.blockedTests.includes(id)).map(({ name }) => name),
      patience: this.patience,
    });
    return this.session;
  }

  /** Null if the probe ends or stays silent. */
  private async hear(session: Session, seconds: number): Promise<Outcome | null> {
    const timer = setTimeout(() => session.talk.stop(), seconds * 1000);
    try {
      for (let line = await session.lines.next(); !line.done; line = await session.lines.next()) {
        const reply = readReply(line.value);
        if (reply && "translate" in reply) send(session, await translate(reply.translate, reply.text));
        else if (reply) return this.outside(reply);
      }
      return null;
    } finally {
      clearTimeout(timer);
    }
  }

  private inside(program: Program): Program {
    return Object.fromEntries(Object.entries(program).map(([path, file]) => [join(this.copy.rootInside, path), file]));
  }

  /** Each copy may have a path of its own, and outcomes from different rigs are compared. */
  private outside(outcome: Outcome): Outcome {
    const { rootInside, workspace } = this.copy;
    if (rootInside === workspace.project.root) return outcome;
    const id = (test: string): string => test.replace(rootInside, "");
    const frames =
      outcome.crash?.frames.map(({ file, line }) => ({
        file: join(workspace.project.root, relative(rootInside, file)),
        line,
      })) ?? [];
    return {
      ...outcome,
      passed: outcome.passed.map(id),
      failed: outcome.failed.map(id),
      crash: outcome.crash && { ...outcome.crash, frames },
    };
  }
}

function send({ talk }: Session, message: object): void {
  talk.input.write(`${JSON.stringify(message)}\n`);
}
