import { spawn } from "node:child_process";
import { lstatSync } from "node:fs";
import { delimiter } from "node:path";
import type { Execution } from "../../core/execution.ts";
import { findProgram } from "../find-program.ts";
import { type Mount, makeMountPoints, planMounts } from "../mounts.ts";
import { withPorts } from "../ports.ts";
import { limitExceededBy, memoryLimit } from "../processes.ts";
import type { Launch, Sandbox, SandboxExceptions } from "../sandbox.ts";
import { type Started, supervise } from "../supervise.ts";
import { containerArguments, execArguments, ownFolders } from "./arguments.ts";
import { type Container, didNotStart, startContainer } from "./container.ts";
import { ask, type Engine } from "./engine.ts";
import { IdleContainers } from "./idle.ts";
import { sweep } from "./sweep.ts";

const KILLED = { kind: "exited", status: 137 } as const;
/** How the client begins when the engine would not take a command. */
const ENGINE_ERROR = /^(Error response from daemon|Error: No such container|Cannot connect to the Docker daemon)/;

/**
 * A copy has one container until it is reset, so a fresh copy meets nothing that ran before. Commands enter it one at
 * a time. It is swept after each, and replaced if that does not leave it like new.
 */
export function docker(engine: Engine, exceptions: SandboxExceptions): Sandbox {
  const idle = new IdleContainers();

  async function run(launch: Launch): Promise<Execution> {
    launch.signal.throwIfAborted();
    const { view, env, channel, untilReset } = launch;
    // Elsewhere the user's programs are not built for the container's system.
    const fitting = process.platform === "linux" ? view : { ...view, readOnly: [view.probes] };
    const mounts = planMounts(fitting, env, { readOnly: exceptions.paths, hidden: [], borrows: false });
    // A mount follows its mount point, which a command may have moved away.
    const mountPoints = makeMountPoints(mounts).map((path) => lstatSync(path).ino);
    const sharesNetwork = exceptions.network || launch.network === true;
    const args = [
      ...(launch.servers?.hosts ?? []).map((host) => `--add-host=${host}:127.0.0.1`),
      ...containerArguments(mounts, engine, sharesNetwork),
    ];
    const shape = JSON.stringify([args, mountPoints]);

    const isOneOff = channel !== undefined || sharesNetwork !== exceptions.network;
    const container = (isOneOff ? null : idle.take(untilReset, shape)) ?? (await startContainer(engine, args));
    const { execution, isLikeNew } = await runIn(container, launch, mounts, isOneOff).catch(async (error) => {
      await container.remove();
      throw error;
    });
    if (isLikeNew) idle.keep(untilReset, shape, container);
    return execution;
  }

  /** The container is gone when this resolves, unless it is like new. */
  async function runIn(container: Container, launch: Launch, mounts: readonly Mount[], isOneOff: boolean) {
    const args = execArguments(launch, container, engine, exceptions);
    let isStopped = false;
    const execution = await supervise(launch, (stdio): Started => {
      const child = spawn(engine.program, args, { env: engine.env, stdio, detached: true });
      // The engine may not have started the command yet, so only the container's end is sure to stop it.
      const kill = (): void => {
        isStopped ||= child.exitCode === null;
        if (isStopped) void container.remove();
      };
      return { child, pollMilliseconds: 500, overLimit: processLimitCheck(engine, container), kill };
    });

    const swept = isStopped ? null : await sweep(engine, container, mounts, exceptions.network);
    if (swept?.isLikeNew && !isOneOff) return { execution, isLikeNew: true };
    const { wasRunning } = await container.remove();
    if (isStopped || execution.ending.kind !== "exited") return { execution, isLikeNew: false };
    if (!wasRunning && ENGINE_ERROR.test(execution.output)) throw didNotStart(execution.output);
    const ending = swept?.ranOutOfMemory ? ({ kind: "over-limit", limit: memoryLimit() } as const) : execution.ending;
    return { execution: { ...execution, ending }, isLikeNew: false };
  }

  /** The workspace may close, and take the mounts with it, while the engine is still making the container. */
  const runUnlessUnwanted = (launch: Launch): Promise<Execution> =>
    run(launch).catch((error): Execution => {
      launch.signal.throwIfAborted();
      if (!launch.channel?.hangUp.aborted) throw error;
      return { ending: KILLED, output: "", logFile: launch.logFile, outputBytes: 0, milliseconds: 0 };
    });

  const sandbox: Sandbox = {
    name: "docker",
    keepsPaths: true,
    borrows: false,
    run: runUnlessUnwanted,
    findProgram: (name, env, { root, cwd }, onDisk) => {
      const own = ownFolders(env, [root]);
      const found = own.length > 0 || name.includes("/") ? findProgram(name, own.join(delimiter), cwd, onDisk) : null;
      return found ?? engine.programs.get(name) ?? null;
    },
  };
  return withPorts(sandbox, exceptions);
}

/** Asks the engine for the container's processes, and meanwhile answers from its last list. The engine caps memory. */
function processLimitCheck(engine: Engine, { name }: Container): Started["overLimit"] {
  let limit: string | null = null;
  let isAsking = false;
  const count = async (): Promise<void> => {
    isAsking = true;
    const listing = await ask(engine, ["top", name, "-eo", "pid"]).catch(() => "");
    limit = limitExceededBy((listing.match(/^ *\d+/gm) ?? []).map(() => ({ bytes: 0 })));
    isAsking = false;
  };
  return () => {
    if (!isAsking) void count();
    return limit;
  };
}
