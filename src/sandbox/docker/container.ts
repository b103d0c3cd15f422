import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { SetupError } from "../../core/errors.ts";
import { firstLine } from "../../core/text.ts";
import type { Client, Engine } from "./engine.ts";

export type Container = {
  name: string;
  /** Kills whatever runs in it, and resolves once it is gone. It may be called again. */
  remove(): Promise<{ wasRunning: boolean }>;
};

/**
 * A shell of its own starts the container, waits for its input to close, and removes the container. The input also
 * closes when darn is killed, so no container outlives darn.
 */
const GUARD = `
trap '' PIPE HUP INT TERM
docker=$1 name=$2
shift 2
"$docker" run --detach --name "$name" "$@" >/dev/null </dev/null && echo started && read -r _
running=$("$docker" inspect --format '{{.State.Running}}' "$name" 2>/dev/null)
"$docker" rm --force --volumes "$name" >/dev/null 2>&1
[ "$running" = true ] && echo running
`;

const NOBODY = 65_534;

/** Whom commands run as. A rootless engine maps root to the user. */
export function userOf({ isRootless }: Engine): { uid: number; gid: number } {
  return isRootless ? { uid: 0, gid: 0 } : { uid: process.getuid?.() ?? 0, gid: process.getgid?.() ?? 0 };
}

/** Whom darn's own processes in a container run as. One user lets them end a command; another group bars tracing. */
export function supervisorOf(engine: Engine): string {
  const { uid, gid } = userOf(engine);
  return `${uid}:${gid === NOBODY ? NOBODY - 1 : NOBODY}`;
}

export async function startContainer({ program, env }: Client, args: readonly string[]): Promise<Container> {
  const name = `darn-${randomUUID()}`;
  const guard = spawn("/bin/sh", ["-c", GUARD, "darn-container", program, name, ...args], { env, detached: true });
  let said = "";
  guard.stdout.on("data", (chunk: Buffer) => {
    said += chunk;
  });
  const complaint = text(guard.stderr);
  const closed = once(guard, "close");
  await Promise.race([once(guard.stdout, "data"), closed]);
  if (!said.startsWith("started")) throw didNotStart(await complaint);

  const remove: Container["remove"] = async () => {
    guard.stdin.destroy();
    await closed;
    return { wasRunning: said.includes("running") };
  };
  return { name, remove };
}

export function didNotStart(complaint: string): SetupError {
  return new SetupError(
    `The container did not run (${firstLine(complaint)}).`,
    "Check that the engine runs on this machine, and may mount the project and darn's own folder.",
  );
}
