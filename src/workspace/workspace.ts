import { dirname } from "node:path";
import { once } from "../core/once.ts";
import type { Patch } from "../core/patch.ts";
import { SNIPPET_SECONDS } from "../core/time-limits.ts";
import { explainFullDisk } from "../sandbox/disk.ts";
import { createBase, type WorkspaceBase, type WorkspaceOptions } from "./base.ts";
import { Copy } from "./copy.ts";
import { discardTree } from "./files.ts";
import { MANY_ENTRIES } from "./kept-trees.ts";
import { Layer, planLayer } from "./layer.ts";
import type { Snapshot } from "./snapshot.ts";

/** One run's private side of a project: its baseline, its copies and the sandbox that they run in. */
export type Workspace = WorkspaceBase & {
  /** A copy of the baseline in which no command has ever run. It is the caller's for the rest of the run. */
  newCopy(): Copy;
  /** A copy that holds the baseline, `patch`, and nothing else. Resetting a used one costs far less than a new one. */
  lendCopy(patch?: Patch): Copy;
  /** Nothing may run in it any more. */
  takeBack(copy: Copy): void;
  /** The same for as long as `use` takes. In a large project it is an overlay, and where that will not do, `use` is repeated. */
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
  const plan = once(() => base.planCopyOf(base.snapshot));
  const { underlay } = base;
  const layerPlan = once(() => (underlay ? planLayer(underlay.plan(), plan()) : []));
  const idle = { whole: [] as Copy[], layered: [] as Copy[] };
  let tried: Promise<unknown> | undefined;

  function newWholeCopy(): Copy {
    const copy: Copy = new Copy(workspace, (dir) => base.newMirror(dir, plan(), () => copy.isIdle));
    return copy;
  }
  function holding(patch: Patch, copy: Copy): Copy {
    copy.reset(patch);
    return copy;
  }
  async function lend<Value>(copy: Copy, pool: Copy[], patch: Patch, use: (copy: Copy) => Promise<Value>) {
    holding(patch, copy);
    try {
      return await use(copy);
    } finally {
      pool.push(copy);
    }
  }

  let mayLayer = true;
  const workspace: Workspace = {
    ...base,
    newCopy: () => holding([], newWholeCopy()),
    lendCopy: (patch = []) => holding(patch, idle.whole.pop() ?? newWholeCopy()),
    takeBack: (copy) => idle.whole.push(copy),
    async withFreshCopy(patch, use) {
      if (underlay && mayLayer && layerPlan().length < MANY_ENTRIES) {
        const copy = idle.layered.pop() ?? new Copy(workspace, (dir) => new Layer(dir, underlay, layerPlan()));
        const value = await lend(copy, idle.layered, patch, use);
        if (!copy.neededWholeCopy) return value;
        mayLayer = false;
      }
      return lend(idle.whole.pop() ?? newWholeCopy(), idle.whole, patch, use);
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
