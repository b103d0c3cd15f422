import { readlinkSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { tryOr } from "../core/errors.ts";
import { isWithin } from "../core/paths.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import type { Borrowing } from "./borrowing.ts";
import { readableEntries } from "./inventory.ts";
import type { Plan, PlanEntry } from "./mirror.ts";
import { decodeName, encodePath } from "./names.ts";
import type { Snapshot } from "./snapshot.ts";
import { versionOf } from "./stamps.ts";
import type { Baseline } from "./take-snapshot.ts";

type PlannedPath = [string, PlanEntry];

const FOLDER: PlanEntry = { kind: "folder" };
const EMPTY_FILE: PlanEntry = { kind: "write", state: { kind: "file", bytes: Buffer.alloc(0) } };

/** What every copy holds for the ignored folders and the borrowed files: a mount point, a link, or the files. */
export function planIgnored(root: string, borrowing: Borrowing, sandbox: Sandbox): Plan {
  const placeFor = (path: string, mountPoint: PlanEntry): PlannedPath => [
    path,
    sandbox.keepsPaths ? mountPoint : { kind: "link", source: join(root, path) },
  ];
  const copied = [...borrowing.copied].flatMap(([path, stats]): PlannedPath[] => {
    const source = `${root}/${path}`;
    if (stats.isSymbolicLink()) return tryOr([], () => [planLink(root, path, targetOf(source), sandbox)]);
    return [
      [path, stats.isFile() ? { kind: "live", source, version: versionOf(source, stats, borrowing.seenAt) } : FOLDER],
    ];
  });
  return new Map([
    ...copied,
    ...borrowing.folders.map((path) => placeFor(path, FOLDER)),
    ...[...borrowing.files].map((path) => placeFor(path, EMPTY_FILE)),
  ]);
}

/** `gitModel` is the folder whose `.git` every copy gets, if there is one. */
export function planCopy(
  root: string,
  snapshot: Snapshot,
  { mirror, bytecode }: Baseline,
  ignored: Plan,
  sandbox: Sandbox,
  gitModel: string | null,
): Plan {
  const fromBaseline = (path: string): PlannedPath => {
    const planned = mirror?.plan.get(path);
    const version = planned?.kind === "live" ? planned.version : undefined;
    return [path, { kind: "copy", source: `${snapshot.dir}/${path}`, version }];
  };
  const folders = [...snapshot.folders].map((path): PlannedPath => [path, FOLDER]);
  const files = [...snapshot.files, ...snapshot.ignoredFiles].map((path): PlannedPath => {
    const state = snapshot.inMemory.get(path);
    if (snapshot.links.has(path))
      return planLink(root, path, state?.bytes ?? targetOf(`${snapshot.dir}/${path}`), sandbox);
    return state ? [path, { kind: "write", state }] : fromBaseline(path);
  });
  const compiled = bytecode
    .filter(({ source }) => snapshot.files.has(source))
    .flatMap(({ path }): PlannedPath[] => [[dirname(path), FOLDER], fromBaseline(path)]);
  return new Map([...folders, ...files, ...compiled, ...ignored, ...(gitModel ? planFolder(gitModel, ".git") : [])]);
}

function* planFolder(root: string, folder: string): Generator<PlannedPath> {
  yield [folder, FOLDER];
  for (const entry of readableEntries(join(root, folder))) {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) yield* planFolder(root, path);
    else yield [path, { kind: "copy", source: join(root, path) }];
  }
}

/**
 * Where the copy does not take the project's place, an absolute link into the project would lead to the user's files,
 * and a relative one out of it nowhere.
 */
function planLink(root: string, path: string, bytes: Buffer, { keepsPaths }: Sandbox): PlannedPath {
  const target = decodeName(bytes);
  const folder = dirname(join(root, path));
  const reached = resolve(folder, target);
  if (keepsPaths || isAbsolute(target) !== isWithin(root, reached)) return [path, { kind: "link", source: target }];
  return [path, { kind: "link", source: isAbsolute(target) ? relative(folder, reached) || "." : reached }];
}

function targetOf(link: string): Buffer {
  return readlinkSync(encodePath(link), "buffer");
}
