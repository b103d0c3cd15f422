import { execFile } from "node:child_process";
import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { promisify } from "node:util";
import { SetupError } from "../core/errors.ts";
import { packageFile } from "../core/package-files.ts";
import type { Patch } from "../core/patch.ts";
import { isWithin } from "../core/paths.ts";
import type { Mask, Secrets } from "../core/secrets/index.ts";
import { explainFullDisk } from "../sandbox/disk.ts";
import { sandboxEnvironment } from "../sandbox/environment.ts";
import type { Sandbox, SandboxExceptions, View } from "../sandbox/sandbox.ts";
import { findToolchains, packageCaches } from "../sandbox/toolchains.ts";
import { type Bytecode, keepBytecode } from "./bytecode.ts";
import { Copy } from "./copy.ts";
import { type FolderMounts, planCopy, planFolderMounts } from "./copy-plan.ts";
import { denialOf, type IsDenied } from "./denial.ts";
import { readEnvFile } from "./env-files.ts";
import { discardTree } from "./files.ts";
import { isPrivate, secretsOf, secretsWithin, textOf } from "./find-secrets.ts";
import { type GitOptions, makeGitDirectory, nulSeparated, tryGit } from "./git.ts";
import { type History, lendHistory } from "./history.ts";
import { gitOptionsFor, type Inventory, takeInventory } from "./inventory.ts";
import type { Plan } from "./mirror.ts";
import type { Project } from "./project.ts";
import { holdsSecrets, isSecret } from "./secret-files.ts";
import type { Snapshot } from "./snapshot.ts";
import { takeSnapshot } from "./take-snapshot.ts";
import { makeThrowawayGit } from "./throwaway-git.ts";

const GIT_MODEL = "git";
const PROBES = "probes";

export type WorkspaceOptions = {
  project: Project;
  /** Called while the project is being read. */
  chooseSandbox(): Promise<Sandbox>;
  exceptions: SandboxExceptions;
  /** A new folder for everything that the workspace makes. Its parent is never copied. */
  dir: string;
  /** Absolute paths inside the project that are no part of it. */
  leftOut: readonly string[];
  /** The patterns of `deny-path`. */
  denied?: readonly string[] | undefined;
  /** The command lines and the report of the run. A credential in one is masked wherever it turns up. */
  texts?: readonly string[] | undefined;
  /** The programs that the user's commands name, whose installations must be visible. */
  programs: readonly string[];
  hostEnvironment: NodeJS.ProcessEnv;
  signal: AbortSignal;
  /** Spares the copying of files and history, for a short run that only reads the project. */
  readInPlace?: boolean;
};

/** One run's private side of a project: its baseline, its copies and the sandbox that they run in. */
export class Workspace {
  readonly project: Project;
  readonly exceptions: SandboxExceptions;
  readonly signal: AbortSignal;
  readonly dir: string;
  snapshot: Snapshot;
  readonly mounts: FolderMounts;
  /** darn's `probes` folder, which commands can read under this path. */
  readonly probes: string;
  readonly environment: Readonly<Record<string, string>>;
  /** Variables that the user has, in the shell or in a `.env` file, and commands do not. */
  readonly withheldVariables: ReadonlySet<string>;
  readonly surroundings: Pick<View, "borrowed" | "readOnly" | "hidden" | "probes" | "editable" | "caches">;
  readonly secrets: Secrets;
  readonly mask: Mask;
  /** Secret files that are in the copies, because tests may need them. No model reads one. */
  readonly guarded: ReadonlySet<string>;
  private readonly closing = new AbortController();
  readonly closed: AbortSignal = this.closing.signal;
  private readonly bytecode: readonly Bytecode[];
  private readonly idleCopies: Copy[] = [];
  private planned: { snapshot: Snapshot; plan: Plan } | null = null;
  private made = { copies: 0, logs: 0 };

  static async open(options: WorkspaceOptions): Promise<Workspace> {
    try {
      return await Workspace.build(options);
    } catch (error) {
      discardTree(options.dir);
      throw explainFullDisk(error, dirname(options.dir));
    }
  }

  private static async build(options: WorkspaceOptions): Promise<Workspace> {
    const { project, dir, exceptions } = options;
    mkdirSync(join(dir, "logs"), { recursive: true, mode: 0o700 });
    makeGitDirectory(join(dir, "spare.git"));
    const asGit = gitOptionsFor(project, join(dir, "spare.git"));
    const leftOut = [dirname(realpathSync(dir)), ...options.leftOut];
    const isDenied = denialOf(project.root, options.denied ?? []);
    const taken = takeInventory(project, asGit, {
      leftOut,
      opened: exceptions.paths,
      isDenied,
      isPrivate: (path, isFolder) => isPrivate(project.root, path, isFolder),
    });
    const withholding = taken.then((inventory) => ({
      isDenied,
      isWithheld: withheldIn(project.root, inventory, isDenied),
    }));
    const parts = [
      options.chooseSandbox(),
      options.readInPlace ? null : lendHistory(project, join(realpathSync(dir), "objects"), withholding),
      taken,
      withholding,
      copyProbes(join(dir, PROBES)),
    ] as const;
    // Nothing may still be writing when a failure has the folder removed.
    await Promise.allSettled(parts);
    const [sandbox, history, inventory, { isWithheld }] = await Promise.all(parts);
    return new Workspace(options, sandbox, inventory, history, asGit, isDenied, isWithheld);
  }

  private constructor(
    options: WorkspaceOptions,
    readonly sandbox: Sandbox,
    readonly inventory: Inventory,
    readonly history: History | null,
    private readonly asGit: GitOptions,
    readonly isDenied: IsDenied | null,
    /** Whether a path, of today or of the project's history, is kept from models. */
    readonly isWithheld: (path: string) => boolean,
  ) {
    const { project, exceptions, hostEnvironment } = options;
    const inProject = (path: string): string => join(project.root, path);
    this.project = project;
    this.exceptions = exceptions;
    this.signal = options.signal;
    this.dir = realpathSync(options.dir);
    this.snapshot = takeSnapshot(project, inventory, options.readInPlace ? project.root : join(this.dir, "baseline"));
    this.bytecode = options.readInPlace ? [] : keepBytecode(project.root, this.snapshot, join(this.dir, "bytecode"));
    if (history) makeThrowawayGit(join(this.dir, GIT_MODEL), history);
    this.probes = join(this.dir, PROBES);

    const buried = inventory.ignoredFolders
      .flatMap((folder) => [
        ...secretsWithin(project.root, folder, isDenied),
        ...inventory.secrets.filter((path) => isWithin(folder, path)),
      ])
      .filter((path) => !exceptions.paths.includes(inProject(path)));
    refuseOpeningDenied(project.root, exceptions.paths, [...inventory.secrets, ...buried], isDenied);
    this.mounts = planFolderMounts(project.root, inventory.ignoredFolders, buried, sandbox);

    const known = { ...readEnvFile(inProject(".env")), ...readEnvFile(join(project.cwd, ".env")), ...hostEnvironment };
    const opened = exceptions.variables.flatMap((name) => (known[name] === undefined ? [] : [[name, known[name]]]));
    this.environment = sandboxEnvironment(hostEnvironment, {
      ...keepInstalled(project),
      ...Object.fromEntries(opened),
    });
    this.withheldVariables = new Set(Object.keys(known).filter((name) => !(name in this.environment)));

    const present = [...this.snapshot.files, ...this.snapshot.ignoredFiles];
    this.guarded = new Set(present.filter((path) => !this.snapshot.links.has(path) && isWithheld(path)));
    const secret = [...inventory.secrets, ...buried, ...this.guarded].filter(
      (path) => !isDenied?.(path, true) || isSecret(path, false),
    );
    const given = { environment: hostEnvironment, passed: exceptions.variables, texts: options.texts ?? [] };
    this.secrets = secretsOf(project.root, present, secret, given);
    this.mask = this.secrets.mask;

    const lent = inventory.ignoredFolders.map(inProject);
    const toolchains = findToolchains(this.environment, options.programs, { ...project, lent });
    this.surroundings = {
      borrowed: this.mounts.borrowed,
      readOnly: [...toolchains.paths, this.probes, ...(history ? [history.objects] : [])],
      caches: packageCaches(
        this.environment,
        [...options.programs, ...inventory.files, ...inventory.ignoredFiles],
        this.dir,
      ),
      probes: this.probes,
      editable: toolchains.editable,
      hidden: buried.map(inProject).filter((path) => this.mounts.borrowed.some((folder) => isWithin(folder, path))),
    };
  }

  /** A copy of the baseline in which no command has ever run. It is the caller's for the rest of the run. */
  newCopy(): Copy {
    const copy = new Copy(this, join(this.dir, `copy-${++this.made.copies}`));
    copy.reset();
    return copy;
  }

  /** A copy that holds the baseline, `patch`, and nothing else. Resetting a used one costs far less than a new one. */
  lendCopy(patch: Patch = []): Copy {
    const copy = this.idleCopies.pop() ?? new Copy(this, join(this.dir, `copy-${++this.made.copies}`));
    copy.reset(patch);
    return copy;
  }

  /** Nothing may run in it any more. */
  takeBack(copy: Copy): void {
    this.idleCopies.push(copy);
  }

  async withFreshCopy<Value>(patch: Patch, use: (copy: Copy) => Promise<Value>): Promise<Value> {
    const copy = this.lendCopy(patch);
    try {
      return await use(copy);
    } finally {
      this.takeBack(copy);
    }
  }

  /** What every fresh copy holds. Only a pasted file changes it. */
  copyPlan(): Plan {
    const { snapshot } = this;
    if (this.planned?.snapshot !== snapshot) {
      this.planned = {
        snapshot,
        plan: planCopy(
          this.project.root,
          this.snapshot,
          this.mounts,
          this.sandbox,
          join(this.dir, GIT_MODEL),
          this.bytecode,
        ),
      };
    }
    return this.planned.plan;
  }

  newLogFile(): string {
    return join(this.dir, "logs", `${++this.made.logs}.log`);
  }

  /** Which of these paths the project's own ignore rules, as they were, leave out. */
  async ignoredAmong(paths: readonly string[]): Promise<Set<string>> {
    if (paths.length === 0) return new Set();
    const input = paths.map((path) => `./${path}\0`).join("");
    const { stdout } = await tryGit(["check-ignore", "-z", "--stdin", "--no-index"], { ...this.asGit, input });
    return new Set(nulSeparated(stdout).map((path) => path.slice("./".length)));
  }

  /** Kills every command that still runs, and removes all that the workspace made. */
  close(): void {
    this.closing.abort();
    discardTree(this.dir);
  }
}

/** A sandbox shows an opened path as it is, with all that lies in it. */
function refuseOpeningDenied(
  root: string,
  opened: readonly string[],
  absent: string[],
  isDenied: IsDenied | null,
): void {
  const inProject = opened.filter((path) => isWithin(root, path)).map((path) => relative(root, path));
  const shown = [...inProject, ...absent.filter((path) => inProject.some((top) => top && isWithin(top, path)))];
  const denied = shown.find((path) => isDenied?.(path, true));
  if (denied) throw new SetupError(`\`allow-path\` would show ${denied}, which \`deny-path\` names.`, "Leave one out.");
}

function withheldIn(root: string, { secrets }: Inventory, isDenied: IsDenied | null): (path: string) => boolean {
  const absent = new Set(secrets);
  return (path) => absent.has(path) || (isDenied?.(path) ?? false) || holdsSecrets(path, (file) => textOf(root, file));
}

/** `fs.cp` would take five times as long, on the one thread that all else is waiting for. */
async function copyProbes(target: string): Promise<void> {
  await promisify(execFile)("cp", ["-Rp", packageFile(PROBES), target], { env: { ...process.env, LC_ALL: "C" } });
}

/** `uv run` takes a copied project for a changed one and would install it again, from the network. */
function keepInstalled({ root, cwd }: Project): Record<string, string> {
  return [root, cwd].some((folder) => existsSync(join(folder, ".venv"))) ? { UV_NO_SYNC: "1" } : {};
}
