import { writeFileSync } from "node:fs";
import { delimiter } from "node:path";
import { isWithin } from "../../core/paths.ts";
import { locatesToolchain } from "../environment.ts";
import { LIMITS, limited, totalMemoryBytes } from "../limits.ts";
import { isFolderMount, type Mount } from "../mounts.ts";
import { buildCacheVariables } from "../package-caches.ts";
import type { Launch, SandboxExceptions } from "../sandbox.ts";
import { type Container, supervisorOf, userOf } from "./container.ts";
import type { Engine } from "./engine.ts";

/** The client copies these from its own settings into every container, unless they are named. */
const PROXIES = ["http", "https", "ftp", "all", "no"].flatMap((kind) => [
  `${kind}_proxy`,
  `${kind.toUpperCase()}_PROXY`,
]);

/** Process 1. A shell reaps orphans only while it waits for a child, and a sweep kills that child too. */
const IDLE = 'trap "" INT; while :; do (read -r _); [ $? -gt 128 ] || exit; done';

/** What holds for every container that darn starts. */
export const CONFINED = [
  ...["--pull=never", "--label=darn", "--log-driver=none", "--no-healthcheck", "--read-only"],
  ...["--cap-drop=ALL", "--security-opt=no-new-privileges", "--entrypoint=/bin/sh", "--workdir=/"],
];

/** What `docker run` needs to start a container that waits for commands. */
export function containerArguments(mounts: readonly Mount[], engine: Engine, sharesNetwork: boolean): string[] {
  const { uid, gid } = userOf(engine);
  const memory = totalMemoryBytes();
  return [
    ...[...CONFINED, `--user=${supervisorOf(engine)}`, `--network=${sharesNetwork ? "host" : "none"}`],
    ...[`--memory=${memory}`, `--memory-swap=${memory}`, `--pids-limit=${LIMITS.tasks}`],
    `--shm-size=${LIMITS.sharedMemoryBytes}`,
    ...mounts.map((mount) => mountArgument(mount, `uid=${uid},gid=${gid}`)),
    ...PROXIES.map((name) => `--env=${name}`),
    ...["--interactive", "--", engine.image, "-c", IDLE],
  ];
}

export function execArguments(
  launch: Launch,
  { name }: Container,
  engine: Engine,
  exceptions: SandboxExceptions,
): string[] {
  const { view, channel, command } = launch;
  const { uid, gid } = userOf(engine);
  // The engine carries output and errors apart, which loses their order, and it waits for all who hold them open.
  const line = `${channel ? "" : "exec 2>&1; "}"$@"; set -- $?; kill -9 -1 2>/dev/null; exit $1`;
  return [
    ...["exec", `--user=${uid}:${gid}`, `--workdir=${view.cwd}`, ...(channel ? ["--interactive"] : [])],
    ...variableArguments(launch, engine, exceptions),
    ...[name, "/bin/sh", "-c", line, "sh", ...limited(command)],
  ];
}

function mountArgument(mount: Mount, owner: string): string {
  const { at, source = at } = mount;
  if (mount.kind === "writable" || mount.kind === "placeholder") return bind(source, at);
  if (mount.kind === "home") return `--tmpfs=${at}:exec,size=${LIMITS.homeBytes},${owner}`;
  if (mount.kind !== "hidden") return `${bind(source, at)},readonly`;
  return isFolderMount(mount) ? `--mount=type=tmpfs,${field("target", at)}` : bind("/dev/null", at);
}

function bind(source: string, target: string): string {
  return `--mount=type=bind,${field("source", source)},${field("target", target)}`;
}

/** `--mount` takes a line of CSV. */
function field(name: string, value: string): string {
  return `"${name}=${value.replaceAll('"', '""')}"`;
}

/** Values go through a private file, because every user of the machine can read a command line. */
function variableArguments(launch: Launch, engine: Engine, exceptions: SandboxExceptions): string[] {
  const env = { ...launch.env, PATH: searchPath(launch, engine) };
  const passed = Object.entries(env).filter(([name]) => !locatesToolchain(name) || exceptions.variables.includes(name));
  const variables = { ...buildCacheVariables(launch.view.caches, false), ...Object.fromEntries(passed) };
  const assignments = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
  const fitsOnALine = (assignment: string): boolean => !/[\r\n]/.test(assignment) && assignment.length < 16_000;
  const file = `${launch.logFile}.env`;
  writeFileSync(file, assignments.filter(fitsOnALine).join("\n"), { mode: 0o600 });
  return [`--env-file=${file}`, ...assignments.filter((each) => !fitsOnALine(each)).map((each) => `--env=${each}`)];
}

/** The image's programs, after those of the project, of its active environment and of darn's probes. */
function searchPath({ env, view }: Launch, { imagePath }: Engine): string {
  return [
    ...ownFolders(env, [view.root, view.probes, view.exchange, ...view.caches, ...(view.writable ?? [])]),
    imagePath,
  ].join(":");
}

/** The folders on this machine's PATH that lie in one of `places` or in the active Python environment. */
export function ownFolders(env: Launch["env"], places: readonly string[]): string[] {
  const own = [...places, env.VIRTUAL_ENV, env.CONDA_PREFIX];
  const folders = (env.PATH ?? "").split(delimiter).filter((folder) => folder.startsWith("/"));
  return folders.filter((folder) => own.some((each) => each && isWithin(each, folder)));
}
