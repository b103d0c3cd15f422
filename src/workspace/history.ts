import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../core/folder-names.ts";
import { MASK } from "../core/secrets/index.ts";
import { unique } from "../core/text.ts";
import type { IsDenied } from "./denial.ts";
import { readState } from "./files.ts";
import { type GitOptions, git, gitLine, tryGit } from "./git.ts";
import type { Project, Repository } from "./project.ts";

/** The user's history as a copy gets it: recent commits and their refs, but no secrets, config, remotes or hooks. */
export type GitHistory = {
  repository: Repository;
  /** An object folder of darn's own. */
  objects: string;
  /** What a git directory needs beside the objects, by name. */
  files: ReadonlyMap<string, Buffer | string>;
};

type Withholding = { isWithheld(path: string): boolean; isDenied: IsDenied | null };

const MAX_COMMITS = 1000;

/**
 * Packs what HEAD and the index reach into `objects`. The user's own object folder is never lent: it holds every
 * secret file that was ever committed, staged or stashed.
 */
export async function packHistory(
  { root, repository }: Project,
  objects: string,
  withholding: Promise<Withholding>,
): Promise<GitHistory | null> {
  if (!repository) return null;
  mkdirSync(join(objects, "pack"), { recursive: true });
  const start = repository.head ? [`--max-count=${MAX_COMMITS}`, "--parents", repository.head] : [];
  const asStored = { cwd: root, env: { GIT_NO_REPLACE_OBJECTS: "1" } };
  const [listing, refListing] = await Promise.all([
    gitLine(["rev-list", "--objects", "--indexed-objects", "--missing=allow-any", ...start], asStored),
    tryGit(["show-ref", "--heads", "--tags", "--dereference"], { cwd: root }),
  ]);
  const lines = listing.split("\n").filter((line) => /^[0-9a-f]{40}/.test(line));
  const parentsOf = commitsIn(lines, repository.head);
  const refs = refsInto(parentsOf, refListing.stdout.toString());

  // git writes to its main object folder, so the user's is only an alternate.
  const alternate = JSON.stringify(join(repository.commonDir, "objects"));
  const asGit = { cwd: root, env: { GIT_OBJECT_DIRECTORY: objects, GIT_ALTERNATE_OBJECT_DIRECTORIES: alternate } };
  const standIns = await standInsForSecrets(lines, await withholding, asGit);
  const lent = [...lines, ...refs].map(idOf).filter((id) => !standIns.has(id));
  const input = [...lent, ...new Set(standIns.values())].map((id) => `${id}\n`).join("");
  const pack = ["pack-objects", "--quiet", "--window=0", "--compression=1", "--delta-base-offset", "--non-empty"];
  await git([...pack, join(objects, "pack/pack")], { ...asGit, input });

  const replacements = [...standIns].map(([secret, standIn]) => `${standIn} refs/replace/${secret}`);
  const files = new Map<string, Buffer | string>([
    ...stateOf(repository, refs),
    ["packed-refs", [...refs, ...replacements].map((line) => `${line}\n`).join("")],
    ...shallowFile(parentsOf, repository),
  ]);
  return { repository, objects, files };
}

function idOf(line: string): string {
  return line.split(" ", 1)[0] ?? "";
}

/** A commit is listed with its parents, and any other object with its path. */
function commitsIn(lines: readonly string[], head: string | null): Map<string, string[]> {
  const lineOf = new Map(lines.map((line) => [idOf(line), line]));
  const commits = new Map<string, string[]>();
  const reached = head ? [head] : [];
  for (const id of reached) {
    const parents = commits.has(id) ? undefined : lineOf.get(id)?.split(" ").slice(1);
    if (!parents) continue;
    commits.set(id, parents);
    reached.push(...parents);
  }
  return commits;
}

/** The branches and tags that point at one of `commits`. */
function refsInto(commits: ReadonlyMap<string, unknown>, listing: string): string[] {
  const lines = listing.split("\n");
  const nameOf = (line: string): string => line.slice(line.indexOf(" ") + 1).replace("^{}", "");
  const kept = new Set(lines.filter((line) => commits.has(idOf(line))).map(nameOf));
  return lines.filter((line) => !line.endsWith("^{}") && kept.has(nameOf(line)));
}

/** Maps each secret to a blob that says it is withheld, and each denied folder to an empty one, so `git log -p` works. */
async function standInsForSecrets(
  lines: readonly string[],
  { isWithheld, isDenied }: Withholding,
  asGit: GitOptions,
): Promise<Map<string, string>> {
  const pathOf = (line: string): string => line.slice(line.indexOf(" ") + 1);
  const paths = new Set(unique(lines.map(pathOf)).filter((path) => isWithheld(path) || isDenied?.(path, true)));
  const named = lines.filter((line) => paths.has(pathOf(line)));
  if (named.length === 0) return new Map();
  const store = (type: string, input: string): Promise<string> =>
    gitLine(["hash-object", "-w", "-t", type, "--stdin"], { ...asGit, input });
  const [kinds, blob, tree] = await Promise.all([
    gitLine(["cat-file", "--batch-check"], { ...asGit, input: named.map(idOf).join("\n") }),
    store("blob", `# ${MASK}\n`),
    isDenied && store("tree", ""),
  ]);
  const standIns = kinds.split("\n").flatMap((kind, index): [string, string][] => {
    const path = pathOf(named[index] ?? "");
    // An empty `.env` is the same object as every other empty file.
    if (/ blob [1-9]/.test(kind) && isWithheld(path)) return [[idOf(kind), blob]];
    return tree && kind.includes(" tree ") && isDenied?.(path, true) ? [[idOf(kind), tree]] : [];
  });
  return new Map(standIns.filter(([id, standIn]) => id !== standIn));
}

function stateOf({ gitDir, head }: Repository, refs: readonly string[]): [string, Buffer | string][] {
  const read = (name: string): Buffer => readState(join(gitDir, name))?.bytes ?? Buffer.alloc(0);
  const branch = read("HEAD").toString().replace("ref: ", "").trim();
  const position = refs.includes(`${head} ${branch}`) ? `ref: ${branch}` : (head ?? "ref: refs/heads/main");
  const indexes = namesIn(gitDir).filter((name) => name === "index" || name.startsWith("sharedindex."));
  return [["HEAD", `${position}\n`], ...indexes.map((name): [string, Buffer] => [name, read(name)])];
}

/** Where the lent history ends, if that is before its beginning. */
function shallowFile(parentsOf: ReadonlyMap<string, string[]>, { commonDir }: Repository): [string, string][] {
  const alreadyCut = readState(join(commonDir, "shallow"))?.bytes.toString() ?? "";
  const cut = [...parentsOf].filter(([id, parents]) =>
    parents.length === 0 ? alreadyCut.includes(id) : parents.some((parent) => !parentsOf.has(parent)),
  );
  return cut.length === 0 ? [] : [["shallow", cut.map(([id]) => `${id}\n`).join("")]];
}
