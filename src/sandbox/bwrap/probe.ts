import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { findProgram } from "../find-program.ts";
import { type Probe, stderrOf } from "../probe.ts";
import { bubblewrap, isolationArguments } from "./index.ts";
import { type Features, systemArguments } from "./mounts.ts";

const INSTALL =
  "Install bubblewrap (Debian and Ubuntu: `sudo apt install bubblewrap`; Fedora: `sudo dnf install bubblewrap`).";
const ALLOW_NAMESPACES =
  "It needs unprivileged user namespaces: allow them for bwrap in AppArmor (Ubuntu 24.04), or start the container with them allowed.";

const NEWEST_FIRST: Features[] = [
  { hardened: true, overlay: true },
  { hardened: true, overlay: false },
  { hardened: false, overlay: false },
];

/** Finds what this machine's bubblewrap can do by running it: its version says nothing of what the kernel allows. */
export async function probeBubblewrap(path: string | undefined): Promise<Probe> {
  if (process.platform !== "linux") {
    return { works: false, problem: "bubblewrap runs only on Linux.", remedy: "Use `--sandbox docker`, or WSL." };
  }
  const program = findProgram("bwrap", path, "/");
  if (!program) return { works: false, problem: "bubblewrap is not installed.", remedy: INSTALL };

  let complaint = "";
  for (const features of NEWEST_FIRST) {
    const overlay = features.overlay ? ["--overlay-src", "/usr/share", "--tmp-overlay", "/lent"] : [];
    const args = [...isolationArguments(features, false), ...systemArguments(), "--proc", "/proc", ...overlay];
    try {
      await promisify(execFile)(program, [...args, "/bin/sh", "-c", ":"], { env: {} });
      return { works: true, open: (exceptions) => bubblewrap(program, features, exceptions) };
    } catch (error) {
      complaint = stderrOf(error);
    }
  }
  return { works: false, problem: `bubblewrap cannot start here (${complaint}).`, remedy: ALLOW_NAMESPACES };
}
