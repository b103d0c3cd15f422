import { spawn } from "node:child_process";
import { existsSync, realpathSync, statSync } from "node:fs";
import type { Writable } from "node:stream";
import { SetupError } from "../../core/errors.ts";
import type { Execution } from "../../core/execution.ts";
import { firstLine } from "../../core/text.ts";
import { LIMITS, limited } from "../limits.ts";
import { canBeDiverted, makeMountPoints, planMounts } from "../mounts.ts";
import { buildCacheVariables } from "../package-caches.ts";
import { withPorts } from "../ports.ts";
import { killIfRunning, limitExceededBy, processesIn } from "../processes.ts";
import type { Launch, Sandbox, SandboxExceptions } from "../sandbox.ts";
import { type Started, supervise } from "../supervise.ts";
import { systemSecrets } from "../system.ts";
import { type Features, mountArguments, systemArguments, tmpfs } from "./mounts.ts";
import { bubblewrapOverlays } from "./overlays.ts";
import { serverMounts, userArguments } from "./servers.ts";

const STATUS_FD = 3;
/** bubblewrap waits here for what the command is to see. Told nothing, it has no program to run. */
const VIEW_FD = 4;
/** bash and dash have different letters for it. */
const TASK_LIMIT = `{ ulimit -u ${LIMITS.tasks} || ulimit -p ${LIMITS.tasks}; } 2>/dev/null`;
const RESOLVER = "/etc/resolv.conf";

export function bubblewrap(program: string, features: Features, exceptions: SandboxExceptions): Sandbox {
  const base = [
    ...systemArguments(),
    ...["--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev"],
    ...tmpfs("/dev/shm", LIMITS.sharedMemoryBytes, features),
    ...["--remount-ro", "/dev"],
  ];
  const hidden = systemSecrets().filter((path) => !exceptions.paths.includes(path));

  async function viewArguments(launch: Launch, network: boolean): Promise<string[]> {
    const { view, env, beside, signal, channel } = launch;
    const resolver = network && existsSync(RESOLVER) ? [realpathSync(RESOLVER)] : [];
    const readOnly = [...exceptions.paths, ...resolver];
    const mounts = planMounts(view, env, { readOnly, hidden, borrows: features.overlay });
    // With a namespace of its own, a command could move even a mount point.
    if (beside && (!features.hardened || canBeDiverted(mounts))) {
      await Promise.allSettled([beside]);
      if (signal.aborted || channel?.hangUp.aborted) return [];
    }
    makeMountPoints(mounts);
    const own = mounts.flatMap((mount) => mountArguments(mount, features));
    return [...base, ...serverMounts(launch), ...own, "--remount-ro", "/", "--chdir", view.cwd];
  }

  async function run(launch: Launch): Promise<Execution> {
    const network = exceptions.network || launch.network === true;
    const args = [
      ...isolationArguments(features, network),
      ...userArguments(launch),
      ...["--args", String(VIEW_FD), "--json-status-fd", String(STATUS_FD)],
      ...["--", ...limited(launch.command, TASK_LIMIT)],
    ];
    const env = { ...buildCacheVariables(launch.view.caches, features.overlay), ...launch.env };

    let status = "";
    let fault: unknown;
    const execution = await supervise(launch, (stdio): Started => {
      const child = spawn(program, args, { env, stdio: [...stdio, "pipe", "pipe"], detached: true });
      const view = (child.stdio[VIEW_FD] as Writable).on("error", () => {});
      viewArguments(launch, network).then(
        (words) => view.end(words.join("\0")),
        (error) => {
          fault = error;
          child.kill("SIGKILL");
        },
      );
      child.stdio[STATUS_FD]?.on("data", (chunk: Buffer) => {
        status += chunk;
      });
      const init = (): string | undefined => /"child-pid": (\d+)/.exec(status)?.[1];
      return { child, pollMilliseconds: 50, overLimit: () => overLimit(init()), kill: () => kill(child, init()) };
    });

    if (fault) throw fault;
    // bubblewrap reports an exit code only for a command that ran, so its own failure is never taken for a test's.
    if (execution.ending.kind === "exited" && !launch.channel?.hangUp.aborted && !status.includes('"exit-code"')) {
      throw new SetupError(`The sandbox did not start (${firstLine(execution.output)}).`, "Run `darn doctor`.");
    }
    return execution;
  }

  const overlays = features.overlay && { overlaysIn: bubblewrapOverlays(program, isolationArguments(features, false)) };
  return withPorts({ name: "bwrap", keepsPaths: true, borrows: features.overlay, ...overlays, run }, exceptions);
}

export function isolationArguments({ hardened }: Features, network: boolean): string[] {
  return [
    ...["--unshare-user", "--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try"],
    ...(network ? [] : ["--unshare-net"]),
    ...(hardened ? ["--disable-userns"] : []),
    ...["--cap-drop", "ALL", "--die-with-parent", "--new-session"],
  ];
}

/** The sandbox's own /proc lists exactly its processes. */
function overLimit(init: string | undefined): string | null {
  const proc = `/proc/${init}/root/proc`;
  try {
    // Until the sandbox has its own root, that path still leads to the host's /proc.
    return statSync(proc).dev === statSync("/proc").dev ? null : limitExceededBy(processesIn(proc));
  } catch {
    // It has not begun, or has just ended.
    return null;
  }
}

/**
 * Killing the first process of a namespace ends all the others before bubblewrap returns. Until that process is named,
 * it waits in bubblewrap's group, and would wait for ever without it.
 */
function kill(child: Started["child"], init: string | undefined): void {
  if (child.exitCode !== null || child.signalCode !== null) return;
  if (init) killIfRunning(Number(init));
  else if (child.pid) killIfRunning(-child.pid);
}
