import { dirname } from "node:path";
import type { Patch } from "../core/patch.ts";
import { SNIPPET_SECONDS } from "../core/time-limits.ts";
import { explainFullDisk } from "../sandbox/disk.ts";
import { createBase, type WorkspaceBase, type WorkspaceOptions } from "./base.ts";
import { Copy } from "./copy.ts";
import { discardTree } from "./files.ts";
import type { Plan } from "./mirror.ts";
import type { Snapshot } from "./snapshot.ts";

/** One run's private side of a project: its baseline, its copies and the sandbox that they run in. */
export type Workspace = WorkspaceBase & {
  /** A copy of the baseline in which no command has ever run. It is the caller's for the rest of the run. */
  newCopy(): Copy;
  /** A copy that holds the baseline, `patch`, and nothing else. Resetting a used one costs far less than a new one. */
  lendCopy(patch?: Patch): Copy;
  /** Nothing may run in it any more. */
  takeBack(copy: Copy): void;
  withFreshCopy<Value>(patch: Patch, use: (copy: Copy) => Promise<Value>): Promise<Value>;
  /** Throws a SetupError unless the services start on the baseline. They are tried once. */
  tryServices(): Promise<void>;
  /** The same workspace on another baseline, with copies of its own. Closing either closes both. */
  withSnapshot(snapshot: Snapshot): Workspace;
  /** Likewise, for a base that was derived from this one. */
  withBase(base: WorkspaceBase): Workspace;
};

export async function createWorkspace(options: WorkspaceOptions): Promise<Workspace> {
  try {
    return withCopies(await createBase(options));
  } catch (error) {
    discardTree(options.dir);
    throw explainFullDisk(error, dirname(options.dir));
  }
}

function withCopies(base: WorkspaceBase): Workspace {
  const idle: Copy[] = [];
  let plan: Plan | undefined;
  let tried: Promise<unknown> | undefined;
  function prepare(patch: Patch, used?: Copy): Copy {
    plan ??= base.planCopyOf(base.snapshot);
    const copy = used ?? new Copy(workspace, plan);
    copy.reset(patch);
    return copy;
  }
  const workspace: Workspace = {
    ...base,
    newCopy: () => prepare([]),
    lendCopy: (patch = []) => prepare(patch, idle.pop()),
    takeBack: (copy) => idle.push(copy),
    async withFreshCopy(patch, use) {
      const copy = workspace.lendCopy(patch);
      try {
        return await use(copy);
      } finally {
        idle.push(copy);
      }
    },
    async tryServices() {
      tried ??= workspace.withFreshCopy([], (copy) =>
        copy.run(["true"], { timeoutSeconds: SNIPPET_SECONDS, services: "required" }),
      );
      await tried;
    },
    withSnapshot: (snapshot) => (snapshot === base.snapshot ? workspace : withCopies({ ...base, snapshot })),
    withBase: withCopies,
  };
  return workspace;
}
