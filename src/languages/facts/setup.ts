import type { Environment } from "./toolchain.ts";

/** One folder of a project, as a recipe sees it. Paths start there. */
export type SetupSite = {
  /** All files under it. */
  files: readonly string[];
  has(path: string): boolean;
  /** Empty for a file that is not there. */
  text(path: string): string;
  /** The project's CI workflows and devcontainer, which show how its authors install it, and then the check. */
  hints: string;
  /** The words of the check, if it starts in this folder. */
  check: readonly string[];
  hasProgram(name: string): boolean;
  /** The user's variables and files that configure this language's registries, as one text. */
  registrySettings: string;
  /** A day, as `2022-10-07`. What no lock file settles is to have been published before it, if the installer can tell. */
  before?: string | undefined;
};

/** Shell lines. `$DARN_STORE` is a folder outside the project that is kept, and its `bin` is on PATH. */
export type Recipe = {
  /** Gets what `install` needs, such as the package manager itself. */
  prepare?: string[];
  /** The part that a person is shown. */
  install: string[];
  /** Gets what `install` is known to leave out. */
  finish?: string[];
  /** Fails, quickly and with no network, where the packages are plainly not installed. */
  probe?: string;
  /** Installs without the packages' own scripts. */
  withoutScripts?: string;
  /** Builds again, with no network, whatever of the project's own `install` builds. */
  build?: string[];
  precompile?: Precompilation;
};

/**
 * Compiles the packages, with no network, into the language's build cache or else into the folder `output`. That is kept
 * if the line succeeds, so it must leave nothing there that could go stale.
 */
export type Precompilation = { line: string; output?: string | undefined };

/** Where packages come from, and where the credentials for that are. */
export type RegistryFacts = {
  /** The hosts of the public registry. */
  hosts: readonly string[];
  /** The names of the variables that choose a registry or open one. */
  variables: RegExp;
  /** The user's and the machine's files. One with `inStore` is also looked for there. */
  userFiles(env: Readonly<NodeJS.ProcessEnv>, home: string): { path: string; inStore?: string }[];
  /** The names of the project's files that do the same. */
  projectFiles?: RegExp;
  /** Matches, globally, the pieces of those files whose addresses are registries. */
  setting: RegExp;
};

/** What an installation left in the project. `tree` is where that is kept, and paths start at the project's root. */
export type InstalledFiles = { root: string; tree: string; folders: readonly string[]; files: readonly string[] };

/** How darn installs the packages of a language. */
export type SetupFacts = {
  /** The programs that show a command to be of this language. */
  programs: RegExp;
  /** The names of the files that make a folder a package. */
  manifest: RegExp;
  locks: readonly string[];
  /** Whether a folder installs the packages under it that have no lock file. */
  isWorkspace?(site: SetupSite): boolean;
  /** Null where there is nothing to install. */
  recipe(site: SetupSite): Recipe | null;
  /** What must run before a user's own line, so that its packages go where they are kept. */
  prepareFor?(line: string, site: SetupSite): string[];
  /** The paths whose change calls for a new installation. */
  inputs: RegExp;
  /** The part of such a file that matters, where not all of it does. It may throw. */
  dependenciesIn?(path: string, text: string): unknown;
  /** Output that shows packages to be missing, beside the errors of `missingPackage`. */
  missing?: RegExp;
  registries: RegistryFacts;
  /** For the installer alone. `temporary` is discarded. */
  installerVariables?(places: { proxy: URL; temporary: string; env: Environment }): Environment;
  /** A folder of the store, and the variables that lead there: for the installer, and later if it was filled. */
  store?: { folder: string; variables(folder: string, env: Environment): Environment; offline?: Environment };
  /** Paths that an installer leaves in the project: folders of packages, what goes with them, and what is of no use. */
  leaves?: { packages?: RegExp; metadata?: RegExp; waste?: RegExp };
  /** What leads commands to a folder of packages. */
  activate?(folder: string, has: (path: string) => boolean): { programs: string; variables?: Environment } | null;
  /** The project's files of which the installation holds a copy, or a compiled form that only installing renews. */
  frozenSources?(installed: InstalledFiles, project: Pick<SetupSite, "files" | "text">): string[];
};
