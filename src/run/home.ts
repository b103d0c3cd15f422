import { accessSync, constants, mkdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { quoteWord } from "../core/command.ts";
import { messageOf, SetupError } from "../core/errors.ts";
import { pathsIn } from "../core/folder-names.ts";
import { hasEnded, thisProcess } from "../core/process-name.ts";
import { makeSpacelessFolder, spacelessFolders } from "../sandbox/short-paths.ts";
import { discardTree } from "../workspace/files.ts";

/** darn's state folder. */
export class Home {
  readonly dir: string;
  readonly journalFile: string;
  readonly settingsFile: string;
  /** Holds nothing that cannot be made again. */
  readonly cacheDir: string;
  /** Holds a file for each delivery that has begun and is not recorded yet. */
  readonly intentsDir: string;

  constructor(env: NodeJS.ProcessEnv) {
    const dir = resolve(env.DARN_HOME || join(stateFolder(env), "darn"));
    try {
      mkdirSync(join(dir, "work"), { recursive: true, mode: 0o700 });
      accessSync(dir, constants.W_OK);
    } catch (error) {
      throw new SetupError(
        `darn cannot write to ${dir} (${messageOf(error)}).`,
        "Set DARN_HOME to a folder that it can.",
      );
    }
    this.dir = realpathSync(dir);
    this.journalFile = join(this.dir, "journal.sqlite");
    this.settingsFile = join(this.dir, "darn.toml");
    this.cacheDir = join(this.dir, "cache");
    this.intentsDir = join(this.dir, "intents");
  }

  /** Where a run's patch and receipt are kept. */
  runDir(id: string): string {
    return join(this.dir, "runs", id);
  }

  /**
   * A place for a run's workspace. Those of runs that were killed are removed on the way. Where commands see a copy's own
   * path, a space in it would split their words; under Seatbelt, tools would also look for settings in the folders above.
   */
  newWorkDir(id: string, sandbox?: string): string {
    this.removeAbandonedWork();
    const mustLeave = sandbox === "seatbelt" || (sandbox === "none" && quoteWord(this.dir) !== this.dir);
    return join(
      (mustLeave && makeSpacelessFolder("work", this.dir)) || join(this.dir, "work"),
      `${id}_${thisProcess()}`,
    );
  }

  /** The workspaces whose process has ended. */
  abandonedWork(): string[] {
    return [join(this.dir, "work"), ...spacelessFolders("work")]
      .flatMap(pathsIn)
      .filter((path) => hasEnded(basename(path).replace(/^[^_]*_/, "")));
  }

  /** Gives those that could not be removed. */
  removeAbandonedWork(): Leftover[] {
    return this.abandonedWork().flatMap((path) => {
      const reason = discardTree(path);
      return reason === null ? [] : [{ path, reason }];
    });
  }
}

type Leftover = { path: string; reason: string };

export function describeLeftover({ path, reason }: Leftover): string {
  return `${path} cannot be removed (${reason}). No run needs it: remove it as a user who may.`;
}

function stateFolder(env: NodeJS.ProcessEnv): string {
  const home = env.HOME || homedir();
  return (
    env.XDG_STATE_HOME || join(home, process.platform === "darwin" ? "Library/Application Support" : ".local/state")
  );
}
