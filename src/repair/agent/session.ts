import type { Command } from "../../core/command.ts";
import type { RunEvent } from "../../core/events.ts";
import type { Execution } from "../../core/execution.ts";
import { type Attempt, NO_FACTS } from "../../core/judgement.ts";
import type { Patch } from "../../core/patch.ts";
import { masked } from "../../core/secrets/index.ts";
import { laterRunLimits, SNIPPET_SECONDS } from "../../core/time-limits.ts";
import { Inspector } from "../../inspect/inspector.ts";
import { ServerPool } from "../../inspect/lsp/pool.ts";
import type { Model } from "../../models/model.ts";
import type { Copy } from "../../workspace/copy.ts";
import type { Standby } from "../../workspace/standby.ts";
import { commitBaseline } from "../../workspace/throwaway-git.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Assignment, Referee } from "./assignment.ts";
import { needsSecretFiles } from "./files/fixtures.ts";
import { BYTES_PER_TOKEN, History } from "./history.ts";
import type { Ending } from "./tools/tool.ts";
import type { Entry } from "./transcript.ts";

const MAX_OUTPUT_LENGTH = 16_000;
/** The share of the window that one tool result may take. */
const OUTPUT_SHARE = 1 / 6;
const MIN_COMMAND_SECONDS = 4 * SNIPPET_SECONDS;

export type Role = {
  /** Names the conversation in the transcript and in events. */
  thread: string;
  model: Model;
  /** A delegate's task, and the work that it starts from. */
  task?: { text: string; work: Patch };
  /** Fewer steps than the budget's, where another model is to follow. */
  maxSteps?: number;
  /** What whoever went before has tried. */
  handover?: string;
};

/** Runs a session to its end. It is handed in because the tools that it calls need sessions in turn. */
export type Converse = (session: Session) => Promise<Ending>;

/** One agent's state: its conversation, its copy of the project and its check. */
export class Session {
  readonly history = new History();
  readonly workspace: Workspace;
  readonly attempts: Attempt[] = [];
  /** The model's input window in tokens, which some servers reveal only once they have replied. */
  window = Number.POSITIVE_INFINITY;
  /** It shrinks whenever the provider says that a request was too long. */
  windowCeiling = Number.POSITIVE_INFINITY;
  /** A person's word on resuming, to be added once every open call has its result. */
  pendingAnswer: string | null = null;
  /** Whether it has made a request since darn started. */
  hasAsked = false;
  private made: Promise<Copy> | undefined;
  private inspecting: Inspector | undefined;
  private standby: Standby | undefined;

  constructor(
    readonly assignment: Assignment,
    readonly role: Role,
    readonly referee: Referee,
    private readonly converse: Converse,
  ) {
    this.workspace = assignment.workspace;
    this.history.work = role.task?.work ?? [];
    for (const entry of assignment.transcript.entriesOf(role.thread)) this.history.add(entry);
    for (const { summary, ...judged } of this.history.attempts) {
      this.attempts.push({ by: "model", summary, judgement: { ...NO_FACTS, ...judged } });
    }
  }

  get isAnswering(): boolean {
    return this.assignment.report.isQuestion ?? false;
  }

  get isDelegate(): boolean {
    return this.role.task !== undefined;
  }

  /** All that the model has changed, as of its last finished call. */
  get work(): Patch {
    return this.history.work;
  }

  get outputLimit(): number {
    return Math.floor(Math.min(MAX_OUTPUT_LENGTH, this.window * OUTPUT_SHARE * BYTES_PER_TOKEN));
  }

  get commandSeconds(): number {
    const first = this.referee.failure?.runs[0].execution;
    const scaled = first ? laterRunLimits(first, null).timeoutSeconds : 0;
    const floor = first?.ending.kind === "timed-out" ? SNIPPET_SECONDS : MIN_COMMAND_SECONDS;
    return this.assignment.commandTimeoutSeconds ?? Math.max(scaled, floor);
  }

  /** Counts the submission that is being answered. */
  get submissionsLeft(): number {
    return this.assignment.budget.limits.maxAttempts - this.history.rejections - 1;
  }

  /** The model's own copy. Making it is put off, so that it never delays the first request. */
  copy(): Promise<Copy> {
    this.made ??= (async () => {
      const { ignoredFiles, ignoredFolders } = this.workspace.inventory;
      const copy = this.workspace.newCopy();
      copy.hideSecrets();
      const committed = commitBaseline(copy.dir, [...ignoredFiles, ...ignoredFolders]);
      this.standBy(copy, committed);
      await committed;
      copy.write(this.work);
      return copy;
    })();
    return this.made;
  }

  /** Makes the copy while the model is still writing. Whoever needs it then hears of a failure. */
  prepareCopy(): void {
    this.copy().catch(() => {});
  }

  /** Runs a command in the model's copy. The sandbox for the next is built meanwhile. */
  async runCommand(command: Command, timeoutSeconds: number, network: boolean): Promise<Execution> {
    const copy = await this.copy();
    const ready = !network && this.standby?.canRun(command) ? this.standby : null;
    if (!ready) await this.standby?.dismiss();
    const run = (): Promise<Execution> =>
      ready?.run(command, timeoutSeconds) ?? copy.run(command, { timeoutSeconds, network });
    const tests = [this.referee.failure?.check.command, this.assignment.suite];
    const execution = (await needsSecretFiles(command, tests, this.workspace)) ? copy.withSecrets(run) : run();
    this.standBy(copy, execution);
    return execution;
  }

  /** A waiting container would keep the engine busy, and the other sandboxes have nothing to build. */
  private standBy(copy: Copy, running: Promise<unknown>): void {
    if (this.workspace.sandbox.name === "bwrap") this.standby = copy.standBy(running);
  }

  async inspector(): Promise<Inspector> {
    const copy = await this.copy();
    const tell = (text: string): void => this.emit({ type: "note", text });
    this.inspecting ??= new Inspector(copy, this.assignment.commandTimeoutSeconds, new ServerPool(copy, tell));
    return this.inspecting;
  }

  /** Runs the conversation to its end, and leaves nothing at work on its copy. */
  run(): Promise<Ending> {
    return this.converse(this).finally(() =>
      Promise.all([this.made?.catch(() => {}), this.inspecting?.close(), this.standby?.dismiss()]),
    );
  }

  /** All that a model is sent, and all that is stored of it, comes through here. */
  async record(entry: Entry): Promise<void> {
    const shown = masked(entry, this.workspace);
    // The model wrote its check and its replies from masked text, and needs them as they were.
    const stored = entry.type === "result" ? { ...shown, check: entry.check } : shown;
    await this.assignment.transcript.append(this.role.thread, stored);
    this.history.add(entry.type === "reply" ? entry : stored);
  }

  emit(event: RunEvent): void {
    this.assignment.emit({ ...event, thread: this.role.thread });
  }

  /** Runs a sub-agent for each task, all at once. Threads are named by position, so that a resumed run finds them. */
  async delegate(tasks: readonly string[]): Promise<{ ending: Ending; work: Patch }[]> {
    const { thread, model } = this.role;
    const prefix = `${thread}/${this.history.deeds.length + 1}`;
    const runs = tasks.map(async (text, index) => {
      const role = { thread: `${prefix}.${index + 1}`, model, task: { text, work: this.work } };
      const session = new Session(this.assignment, role, this.referee, this.converse);
      return { ending: await session.run(), work: session.work };
    });
    await Promise.allSettled(runs);
    return Promise.all(runs);
  }
}
