import { execFile } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { promisify } from "node:util";
import type { Execution } from "../../core/execution.ts";
import { runOnHost } from "../on-host.ts";
import { type Probe, stderrOf } from "../probe.ts";
import type { Launch, Sandbox, SandboxExceptions, View } from "../sandbox.ts";
import { privateHome } from "./home.ts";
import { seatbeltProfile } from "./profile.ts";

const PROGRAM = "/usr/bin/sandbox-exec";
const NOWHERE = "/private/var/empty";
const EMPTY_VIEW: View = {
  ...{ copy: NOWHERE, root: NOWHERE, cwd: NOWHERE, scratch: NOWHERE, exchange: NOWHERE, probes: NOWHERE },
  ...{ borrowed: [], readOnly: [], caches: [], editable: [], hidden: [] },
};

export async function probeSeatbelt(): Promise<Probe> {
  if (process.platform !== "darwin") {
    return { works: false, problem: "Seatbelt runs only on macOS.", remedy: "Use bubblewrap or Docker." };
  }
  try {
    await promisify(execFile)(PROGRAM, ["-p", seatbeltProfile(EMPTY_VIEW, [], false), "/usr/bin/true"], { cwd: "/" });
    return { works: true, open: seatbelt };
  } catch (error) {
    const remedy = "It cannot start inside another sandbox: run darn from a plain terminal, or use Docker.";
    return { works: false, problem: `Seatbelt cannot start here (${stderrOf(error)}).`, remedy };
  }
}

function seatbelt(exceptions: SandboxExceptions): Sandbox {
  function run(launch: Launch): Promise<Execution> {
    const { view, env } = launch;
    // A read-only build cache is worse than an empty one.
    const lent = [...exceptions.paths, ...view.readOnly, ...view.caches.filter((cache) => !cache.includes("/.cache/"))];
    const readable = [...lent, ...view.borrowed];
    const real = readable.filter((path) => existsSync(path)).map((path) => realpathSync(path));
    const confinement = [
      PROGRAM,
      "-p",
      seatbeltProfile(
        view,
        real,
        exceptions.network || launch.network === true,
        exceptions.ports,
        launch.servers?.ports,
      ),
      "/usr/bin/env",
    ];
    return runOnHost(
      { ...launch, env: { ...env, ...privateHome(launch, lent), GOCACHE: `${view.scratch}/go` } },
      confinement,
    );
  }

  return { name: "seatbelt", keepsPaths: false, borrows: false, run };
}
