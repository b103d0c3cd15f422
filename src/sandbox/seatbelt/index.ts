import { execFile } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { promisify } from "node:util";
import type { Execution } from "../../core/execution.ts";
import { runOnHost } from "../on-host.ts";
import { type Probe, stderrOf } from "../probe.ts";
import type { Launch, Sandbox, SandboxExceptions } from "../sandbox.ts";
import { seatbeltProfile } from "./profile.ts";

const PROGRAM = "/usr/bin/sandbox-exec";

export async function probeSeatbelt(): Promise<Probe> {
  if (process.platform !== "darwin") {
    return { works: false, problem: "Seatbelt runs only on macOS.", remedy: "Use bubblewrap or Docker." };
  }
  try {
    await promisify(execFile)(PROGRAM, ["-p", "(version 1) (allow default)", "/usr/bin/true"]);
    return { works: true, open: seatbelt };
  } catch (error) {
    const remedy = "It cannot start inside another sandbox: run darn from a plain terminal, or use Docker.";
    return { works: false, problem: `Seatbelt cannot start here (${stderrOf(error)}).`, remedy };
  }
}

function seatbelt(exceptions: SandboxExceptions): Sandbox {
  function run(launch: Launch): Promise<Execution> {
    const { view, env } = launch;
    const readable = [...exceptions.paths, ...view.readOnly, ...view.borrowed, ...view.caches];
    const real = readable.filter((path) => existsSync(path)).map((path) => realpathSync(path));
    // The home folder is closed, so tools keep their caches in the scratch folder.
    const caches = { XDG_CACHE_HOME: view.scratch, GOCACHE: `${view.scratch}/go`, npm_config_cache: view.scratch };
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
    return runOnHost({ ...launch, env: { ...env, ...caches } }, confinement);
  }

  return { name: "seatbelt", keepsPaths: false, borrows: false, run };
}
