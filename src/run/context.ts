import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { wordsOf } from "../commands/words.ts";
import { type Command, shellCommand } from "../core/command.ts";
import { OutOfTime, SetupError } from "../core/errors.ts";
import type { Emit } from "../core/events.ts";
import { masked } from "../core/secrets/index.ts";
import { chooseSandbox } from "../sandbox/index.ts";
import type { SandboxExceptions } from "../sandbox/sandbox.ts";
import { withPathsFromCwd } from "../workspace/denial.ts";
import { findProject, type Project } from "../workspace/project.ts";
import { Workspace } from "../workspace/workspace.ts";
import { Home } from "./home.ts";
import type { Host } from "./host.ts";
import type { LocateRequest } from "./request.ts";
import { loadSettings } from "./settings/load.ts";
import type { Settings } from "./settings/schema.ts";

/** What is settled before a run starts. */
export type Site = { home: Home; project: Project; settings: Settings };

/** What every stage of a run works with. */
export type Context = Site & { id: string; host: Host; workspace: Workspace; emit: Emit; startedAt: number };

export async function surveySite(request: LocateRequest, host: Host): Promise<Site> {
  const home = new Home(host.env);
  const project = await findProject(resolve(request.folder));
  const root = request.ignoreProjectSettings ? null : project.root;
  const { denyPath } = request.settings ?? {};
  const given = {
    ...request.settings,
    ...(Array.isArray(denyPath) && { denyPath: withPathsFromCwd(project, denyPath) }),
  };
  return { home, project, settings: loadSettings(home, root, given, host.emit) };
}

/** A stored run keeps its settings, but what has been denied since holds too. */
export async function surveySiteAgain(request: LocateRequest, settings: Settings, host: Host): Promise<Site> {
  const today = await surveySite({ ...request, settings: { denyPath: settings.denyPath } }, { ...host, emit() {} });
  return { ...today, settings: { ...settings, denyPath: today.settings.denyPath } };
}

export type Opening = {
  id: string;
  host: Host;
  command: Command | undefined;
  issue?: string | undefined;
  onlyReads?: boolean;
};

/** Opens a workspace for as long as `use` takes. Its signal also aborts, with OutOfTime, at the run's time limit. */
export async function withContext<Value>(
  site: Site,
  { id, host, command = [], issue, onlyReads = false }: Opening,
  use: (context: Context) => Promise<Value>,
): Promise<Value> {
  const { home, project, settings } = site;
  const startedAt = performance.now();
  const exceptions = exceptionsOf(site, host);
  const mayGoWithout = (problem: string): Promise<boolean> =>
    host.confirm(`There is no sandbox: ${problem}\nRun the project's code unconfined, in a private copy?`);
  const choice = onlyReads ? "none" : (settings.sandbox ?? "auto");

  const ending = new AbortController();
  const outOfTime = new OutOfTime(`The run reached its time limit of ${settings.timeout} s (--timeout).`);
  const timer = settings.timeout && setTimeout(() => ending.abort(outOfTime), settings.timeout * 1000).unref();
  const workspace = await Workspace.open({
    project,
    chooseSandbox: () => chooseSandbox(choice, exceptions, host.env.PATH, mayGoWithout, settings.image),
    exceptions,
    dir: home.newWorkDir(id),
    leftOut: [home.dir],
    denied: settings.denyPath,
    texts: textsOf({ command, issue }, settings),
    programs: [command, settings.suite ? shellCommand(settings.suite) : []].flatMap((words) =>
      wordsOf(words).slice(0, 1),
    ),
    hostEnvironment: host.env,
    signal: AbortSignal.any([host.signal, ending.signal]),
    readInPlace: onlyReads,
  });
  try {
    const emit: Emit = (event) => host.emit(masked(event, workspace));
    return await use({ ...site, id, host, workspace, emit, startedAt });
  } catch (error) {
    // It may quote the command or a file, and goes to the journal and to a forge.
    if (error instanceof Error && workspace.mask(error.message) !== error.message)
      error.message = workspace.mask(error.message);
    throw error;
  } finally {
    clearTimeout(timer);
    ending.abort(new Error("The run is over."));
    await workspace.close();
  }
}

/** What the user gave in which a credential may stand. */
export function textsOf({ command = [], issue = "" }: Partial<LocateRequest>, settings: Settings): string[] {
  return [command.join("\0"), issue, ...Object.values(settings).filter((value) => typeof value === "string")];
}

function exceptionsOf({ project, settings }: Site, { env }: Host): SandboxExceptions {
  const inHome = (path: string): string => path.replace(/^~(?=\/|$)/, () => env.HOME || homedir());
  const paths = (settings.allowPath ?? []).map((path) => resolve(project.cwd, inHome(path)));
  const missing = paths.find((path) => !existsSync(path));
  if (missing) throw new SetupError(`${missing} does not exist.`, "Correct `--allow-path`.");
  return { variables: settings.allowEnv ?? [], paths, network: settings.allowNetwork ?? false };
}
