import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { type PackageJson, readPackageJson } from "../../commands/package-scripts.ts";
import { quoteWord } from "../../core/command.ts";
import { foldersAbove, isWithin } from "../../core/paths.ts";
import { unique } from "../../core/text.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { CommandFacts, LoadedCopy } from "./loaded-copy.ts";

const BUILD_FOLDER = /^(dist|_?build|out|lib|target|bin|esm|cjs)$/;
const COMMITTED_BUILD = /^(?:[^/]+\/)*?(?:dist|build|out)(?=\/)/;
const IMPORT = /\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']/g;

/** Build output that the check names or imports, or that another package of the workspace is loaded from. */
export function builtCopies(workspace: Workspace, { role, line, words, entries }: CommandFacts): LoadedCopy[] {
  const { inventory, snapshot, project } = workspace;
  const ignored = inventory.ignoredFolders.filter((folder) => BUILD_FOLDER.test(basename(folder)));
  // A patch can mend a committed build itself, so for a check that is no dead end.
  const builds = role === "suite" ? [...ignored, ...committedBuilds(workspace)] : ignored;
  if (builds.length === 0) return [];
  const imports = entries.flatMap((file) =>
    [...(snapshot.text(file) ?? "").matchAll(IMPORT)].map(([, name = ""]) =>
      name.startsWith(".") ? { path: join(dirname(file), name).replace(/\/$/, "") } : { name },
    ),
  );
  const named = [
    ...words.map((word) => relative(project.root, resolve(project.cwd, word))),
    ...entries,
    ...imports.flatMap(({ path }) => path ?? []),
    ...entries.flatMap((file) => programsNamedIn(workspace, file)),
  ];
  const homes = entries.map((file) => packageAround(workspace, file));
  const needed = [
    ...imports.flatMap(({ name }) => name ?? []),
    ...homes.flatMap((home) => {
      const { dependencies, devDependencies } = manifestIn(workspace, home);
      return Object.keys({ ...dependencies, ...devDependencies });
    }),
  ];

  return builds.flatMap((build) => {
    const source = dirname(build);
    const { name, main, module, exports, scripts } = manifestIn(workspace, source);
    const isEntryPoint = new RegExp(`"(\\./)?${basename(build)}["/]`).test(JSON.stringify([main, module, exports]));
    const isLoaded = named.includes(source) || needed.some((wanted) => `${wanted}/`.startsWith(`${name}/`));
    if (!named.some((path) => isWithin(build, path)) && !(isEntryPoint && isLoaded)) return [];
    const route = relative(project.cwd, join(project.root, source));
    const step = scripts?.build ? `npm ${route && `--prefix ${quoteWord(route)} `}run build` : "YOUR_BUILD";
    return {
      source,
      copy: build,
      cause: `runs the build in ${build}, and not the source that it was made from`,
      nextStep: `Make the build a part of the ${role}: \`${role === "check" ? "--" : "--suite"} ${quoteWord(`${step} && ${line}`)}\`.`,
      isOwn: homes.every((home) => isWithin(source, home)),
    };
  });
}

function committedBuilds(workspace: Pick<Workspace, "snapshot">): string[] {
  const folders = [...workspace.snapshot.files].flatMap((path) => COMMITTED_BUILD.exec(path)?.[0] ?? []);
  return unique(folders).filter((folder) => manifestIn(workspace, dirname(folder)).scripts?.build);
}

/** Built files that a test starts rather than imports. */
function programsNamedIn({ snapshot, project }: Pick<Workspace, "snapshot" | "project">, file: string): string[] {
  const words = (snapshot.text(file) ?? "").split(/[^\w./-]+/).filter((word) => word.includes("/"));
  return unique(words)
    .filter((word) => word.split("/").some((name) => BUILD_FOLDER.test(name)))
    .flatMap((word) => [join(".", word), join(dirname(file), word)])
    .filter((path) => existsSync(join(project.root, path)));
}

function packageAround({ snapshot }: Pick<Workspace, "snapshot">, file: string): string {
  return foldersAbove(file).findLast((folder) => snapshot.files.has(`${folder}/package.json`)) ?? ".";
}

function manifestIn({ snapshot }: Pick<Workspace, "snapshot">, folder: string): PackageJson {
  return readPackageJson(snapshot.text(join(folder, "package.json")) ?? "");
}
