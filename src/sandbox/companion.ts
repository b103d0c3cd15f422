import { randomUUID } from "node:crypto";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SetupError } from "../core/errors.ts";
import type { Execution } from "../core/execution.ts";
import type { Launch, Sandbox } from "./sandbox.ts";

/** A program of `probes/network` that starts in a command's sandbox before it, and ends with it. */
type Companion = { script: string; plan: unknown; startSeconds: number };

/** If the companion did not start, neither did the command, and the output says why. */
export type Accompanied = { execution: Execution; hasStarted: boolean };

/**
 * The substitution returns when the companion closes its output, which it does after removing the pending file. It is
 * then no child of the command. Options that the project gives to its own Node are kept from it.
 */
const START = `
darn_said=$(DARN_NODE_OPTIONS=$NODE_OPTIONS NODE_OPTIONS= "$1" "$2" "$3" "$4" </dev/null 2>&1 &)
[ ! -e "$3" ] || { printf '%s\\n' "$darn_said" >&2; exit 1; }
shift 4
exec "$@"`;

/** The time that the companion takes to start is not the command's, and counts against none of its limits. */
export async function runAccompanied(sandbox: Sandbox, launch: Launch, companion: Companion): Promise<Accompanied> {
  const { view, timeoutSeconds } = launch;
  const { script, plan, startSeconds } = companion;
  const node = nodeIn(sandbox, launch);
  const pendingFile = join(view.exchange, `.pending-${randomUUID()}`);
  writeFileSync(pendingFile, "", { flag: "wx" });

  const launchedAt = performance.now();
  let readyAt: number | undefined;
  let pendingAt = launchedAt;
  const overdue: Launch["overdue"] = (printedBytes) => {
    const now = performance.now();
    if (readyAt === undefined && existsSync(pendingFile)) {
      pendingAt = now;
      return now - launchedAt > startSeconds * 1000 ? startSeconds : null;
    }
    readyAt ??= now;
    return now - readyAt > timeoutSeconds * 1000 ? timeoutSeconds : (launch.overdue?.(printedBytes) ?? null);
  };
  const words = [node, join(view.probes, "network", script), pendingFile, JSON.stringify(plan)];
  try {
    const execution = await sandbox.run({
      ...launch,
      command: ["/bin/sh", "-c", START, "sh", ...words, ...launch.command],
      view: sandbox.findProgram ? view : { ...view, readOnly: [...view.readOnly, node] },
      timeoutSeconds: Number.POSITIVE_INFINITY,
      overdue,
    });
    const milliseconds = Math.max(0, execution.milliseconds - (pendingAt - launchedAt));
    const hasStarted = !existsSync(pendingFile) || launch.channel?.hangUp.aborted === true;
    return { execution: { ...execution, milliseconds }, hasStarted };
  } finally {
    rmSync(pendingFile, { force: true, recursive: true });
  }
}

/** darn's own, unless the sandbox has other programs than this machine. */
function nodeIn(sandbox: Sandbox, { env, view }: Launch): string {
  const node = sandbox.findProgram ? sandbox.findProgram("node", env, view) : process.execPath;
  if (node) return node;
  throw new SetupError(
    "darn needs Node in the image to open a port or to start a service.",
    "Add `node` to the image, or use another sandbox.",
  );
}
