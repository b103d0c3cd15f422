import { once } from "node:events";
import { closeSync, mkdirSync, openSync, rmSync } from "node:fs";
import { connect, createServer, type Server, type Socket, type TcpNetConnectOpts } from "node:net";
import { SetupError } from "../core/errors.ts";
import type { Execution } from "../core/execution.ts";
import { runAccompanied } from "./companion.ts";
import type { Launch, Sandbox, SandboxExceptions } from "./sandbox.ts";

const START_SECONDS = 30;

/** Both addresses of the loopback in turn, whatever this machine takes the name for. */
const LOOPBACK: Omit<TcpNetConnectOpts, "port"> = {
  host: "localhost",
  autoSelectFamily: true,
  lookup: (_name, _options, answer) =>
    process.nextTick(answer, null, [
      { address: "127.0.0.1", family: 4 },
      { address: "::1", family: 6 },
    ]),
};

/** Ends the output of a command that called an opened port in vain, which to it looks like a dropped connection. */
export const NOBODY_LISTENS = "darn: nothing on this machine accepts connections on port";

/**
 * Opens `ports` to the commands of a sandbox that has a network of its own. A relay in there passes each connection to
 * a Unix socket of darn's, which leads to that one port of this machine's loopback.
 */
export function withPorts(sandbox: Sandbox, { ports, network }: SandboxExceptions): Sandbox {
  if (network || ports.length === 0) return sandbox;
  if (process.platform !== "linux") {
    throw new SetupError(
      "A container can be given a port of this machine only on Linux.",
      "Use `--sandbox auto` or `--allow-network`.",
    );
  }
  return { ...sandbox, run: (launch) => (launch.network ? sandbox.run(launch) : runRelayed(sandbox, launch, ports)) };
}

async function runRelayed(sandbox: Sandbox, launch: Launch, ports: readonly number[]): Promise<Execution> {
  const folder = `${launch.logFile}.ports`;
  mkdirSync(folder, { mode: 0o700 });
  // A socket's whole path may be longer than the kernel takes.
  const descriptor = openSync(folder, "r");
  const refused = new Set<number>();
  const sockets = new Set<Socket>();
  const servers = ports.map((port) =>
    serverFor(port, sockets, () => refused.add(port)).listen(`/proc/self/fd/${descriptor}/${port}`),
  );
  try {
    await Promise.all(servers.map((server) => once(server, "listening")));
    const { execution, hasStarted } = await runAccompanied(
      sandbox,
      { ...launch, view: { ...launch.view, readOnly: [...launch.view.readOnly, folder] } },
      { script: "relay.cjs", plan: { folder, ports }, startSeconds: START_SECONDS },
    );
    if (!hasStarted) {
      throw new SetupError(
        `A port could not be opened in the sandbox (${execution.output.trim()}).`,
        "A port below 1024 needs `--allow-network`. Otherwise, run `darn doctor`.",
      );
    }
    const notes = [...refused].map((port) => `\n${NOBODY_LISTENS} ${port}\n`);
    return { ...execution, output: execution.output + notes.join("") };
  } finally {
    for (const server of servers) server.close();
    for (const socket of sockets) socket.destroy();
    closeSync(descriptor);
    rmSync(folder, { recursive: true, force: true });
  }
}

function serverFor(port: number, sockets: Set<Socket>, onRefusal: () => void): Server {
  return createServer({ allowHalfOpen: true }, (inner) => {
    const outer = connect({ port, ...LOOPBACK, allowHalfOpen: true, noDelay: true });
    for (const socket of [inner, outer]) sockets.add(socket.on("close", () => sockets.delete(socket)));
    inner.on("error", () => outer.destroy()).pipe(outer);
    outer.pipe(inner);
    outer.on("error", ({ code }: NodeJS.ErrnoException) => {
      if (code === "ECONNREFUSED") onRefusal();
      inner.destroy();
    });
  });
}
