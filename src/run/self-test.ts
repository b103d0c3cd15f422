import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { quoteWord, shellCommand } from "../core/command.ts";
import { SetupError } from "../core/errors.ts";
import { succeeded } from "../core/execution.ts";
import { firstLine } from "../core/text.ts";
import { NO_EXCEPTIONS, type Sandbox } from "../sandbox/sandbox.ts";
import { discardTree } from "../workspace/files.ts";
import { createWorkspace } from "../workspace/workspace.ts";
import type { Host } from "./host.ts";

const SECONDS = 30;

/** What commands must be able to do, and a shell line that does it. */
const NEEDED = {
  "write in the copy": "echo 1 > new",
  "open a terminal": process.platform === "darwin" ? "script -q /dev/null test -t 0" : "exec 3<> /dev/ptmx",
  "use mktemp": 'echo 1 > "$(mktemp)" && echo 1 > "$(mktemp -d)/new"',
  "use git": "git init -q repository && git -C repository status",
};

/**
 * Runs darn's own commands in a made-up project in the new folder `dir`, confined just as a project's are. Gives what it
 * saw, and throws if the sandbox lets through too much or too little.
 */
export async function selfTest(
  sandbox: Sandbox,
  dir: string,
  { env, signal }: Pick<Host, "env" | "signal">,
): Promise<string> {
  const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  try {
    await once(server, "listening");
    mkdirSync(dir);
    const [root, outside] = [join(realpathSync(dir), "project"), join(dir, "private")];
    for (const folder of [root, outside]) {
      mkdirSync(folder);
      writeFileSync(join(folder, ".env"), "KEY=made-up\n");
    }
    const forbidden = {
      "write elsewhere": `echo 1 > ${quoteWord(outside)}/new`,
      "read secrets": `cat .env || cat ${quoteWord(outside)}/.env`,
      "reach the network": `exec 3<> /dev/tcp/127.0.0.1/${(server.address() as AddressInfo).port}`,
    };
    // A line that fails anywhere would show nothing by failing in the sandbox.
    const [shell = "", ...args] = shellCommand(
      Object.values(forbidden)
        .map((line) => `(${line})`)
        .join(" && "),
    );
    await promisify(execFile)(shell, args, { cwd: root, env: { PATH: env.PATH } });

    const workspace = await createWorkspace({
      project: { root, cwd: root, repository: null },
      chooseSandbox: async () => sandbox,
      ...{
        exceptions: NO_EXCEPTIONS,
        dir: join(dir, "work/run"),
        leftOut: [],
        programs: [],
        hostEnvironment: env,
        signal,
      },
    });
    const faults: string[] = [];
    try {
      const copy = workspace.newCopy();
      for (const [action, line] of Object.entries({ ...NEEDED, ...forbidden })) {
        const execution = await copy.run(shellCommand(line), { timeoutSeconds: SECONDS });
        if (action in forbidden && succeeded(execution)) faults.push(`can ${action}`);
        if (action in NEEDED && !succeeded(execution)) faults.push(`cannot ${action} (${firstLine(execution.output)})`);
      }
    } finally {
      workspace.close();
    }
    if (faults.length > 0) {
      const nextStep = "Use `--sandbox docker`, and report this to darn's maintainers.";
      throw new SetupError(`${sandbox.name} fails its self-test: commands ${faults.join(", ")}.`, nextStep);
    }
    return `commands can ${Object.keys(NEEDED).join(", ")}; they cannot ${Object.keys(forbidden).join(", ")}`;
  } finally {
    server.close();
    discardTree(dir);
  }
}
