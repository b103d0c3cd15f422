import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { wordsOf } from "../commands/words.ts";
import { type Command, quoteWord, shellLineOf } from "../core/command.ts";
import { findInSandbox } from "../sandbox/find-program.ts";
import type { Workspace } from "../workspace/workspace.ts";

type Environment = Readonly<Record<string, string>>;

/** Programs that are often started with a PYTHONPATH or NODE_OPTIONS of their own. */
const SHIMMED = ["node", "python", "python3", "pytest", "uv", "poetry"];
const VIA_ENV = `/usr/bin/env -S \${DARN_TEST_BINARY}`;

/** The variables that put a probe into every runner that a command may start, laid over `given`. */
export function probeEnvironment(workspace: Workspace, given: Environment, events: string): Environment {
  const env = { ...workspace.environment, ...given };
  const probes = probeFolder(workspace);
  const testBinary = join(probes, "native/test-binary");
  const before = (name: string, value: string, separator: string): Environment => ({
    [name]: env[name] ? `${value}${separator}${env[name]}` : value,
  });
  return {
    ...given,
    DARN_TEST_EVENTS: events,
    ...(env.PATH ? before("PATH", shimFolder(workspace), delimiter) : {}),
    ...before("PYTHONPATH", join(probes, "python"), delimiter),
    ...before("NODE_OPTIONS", `--require ${JSON.stringify(join(probes, "node/preload.cjs"))}`, " "),
    ...before("GOFLAGS", `"-exec='${testBinary}'"`, " "),
    // cargo splits a runner's path at spaces, and `env -S` does not split what it puts in.
    ...Object.fromEntries(cargoRunnerVariables().map((name) => [name, /\s/.test(testBinary) ? VIA_ENV : testBinary])),
    DARN_TEST_BINARY: testBinary,
    RUSTDOC: env.RUSTDOC ?? join(probes, "native/rustdoc"),
    TOX_OVERRIDE: "testenv.pass_env+=PYTHONPATH,DARN_TEST_EVENTS",
  };
}

/** cargo has one for each target, and this machine's is among these. */
function cargoRunnerVariables(): string[] {
  const processor = process.arch === "arm64" ? "AARCH64" : "X86_64";
  const systems = process.platform === "darwin" ? ["APPLE_DARWIN"] : ["UNKNOWN_LINUX_GNU", "UNKNOWN_LINUX_MUSL"];
  return systems.map((system) => `CARGO_TARGET_${processor}_${system}_RUNNER`);
}

/** No shim sees `PYTHONPATH=src .venv/bin/pytest`, so there the probe joins the assignment itself. */
export function keepingProbes(workspace: Workspace, command: Command): Command {
  if (!wordsOf(command).some((word) => /(^|\/)(pytest|unittest)$/.test(word))) return command;
  const folder = join(probeFolder(workspace), "python");
  const line = shellLineOf(command);
  if (line === null) return command.map((word) => word.replace(/^PYTHONPATH=(?=.)/, (is) => `${is}${folder}:`));
  const probed = line.replace(/(?<=^|[\s;&(])PYTHONPATH=(?=[^\s;])/g, (is) => `${is}${quoteWord(folder)}:`);
  return command.with(2, probed);
}

function probeFolder(workspace: Workspace): string {
  return join(workspace.probes, "runners");
}

/** Only what is installed gets a shim, so that `command -v` still tells the truth. */
function shimFolder(workspace: Workspace): string {
  const folder = join(probeFolder(workspace), "bin");
  if (existsSync(folder)) return folder;
  mkdirSync(folder);
  for (const name of SHIMMED) {
    if (findInSandbox(name, workspace)) symlinkSync("../shim", join(folder, name));
  }
  return folder;
}
