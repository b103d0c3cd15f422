import { existsSync, lstatSync, mkdirSync, rmSync, type Stats, statSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { tryOr } from "../core/errors.ts";
import { foldersAbove } from "../core/paths.ts";
import type { Layers, View } from "./sandbox.ts";
import { isSystem } from "./system.ts";

/** What is written to a `lent` folder or to `home` is discarded. A `hidden` file or folder reads as empty. */
export type Mount = WritableMount | { kind: "read-only" | "lent" | "hidden" | "home"; at: string; source?: string };
type WritableMount = { kind: "writable" | "placeholder"; at: string; source: string; layers?: Layers | undefined };

/** What a sandbox adds to a command's view. */
type Extras = { readOnly: readonly string[]; hidden: readonly string[]; borrows: boolean };

/** Where commands see their scratch folder. */
export const TEMPORARY = ["/tmp", "/var/tmp"];
const IF_PRESENT = { throwIfNoEntry: false };

/** Everything above the operating system, outermost first, since a mount covers whatever was mounted under it. */
export function planMounts(view: View, env: Readonly<Record<string, string>>, extras: Extras): Mount[] {
  const present = (kind: "read-only" | "lent" | "hidden", paths: readonly string[]): Mount[] =>
    paths.filter((at) => existsSync(at)).map((at) => ({ kind, at }));
  const lent = extras.borrows ? "lent" : "read-only";
  // A read-only build cache is worse than an empty one.
  const caches = view.caches.filter((cache) => extras.borrows || !cache.includes("/.cache/"));
  const home = env.HOME ?? "/";
  const hasHome = !["/", ...TEMPORARY, view.root].includes(home) && (existsSync(home) || !isSystem(home));

  const mounts: Mount[] = [
    ...TEMPORARY.map((at): Mount => ({ kind: "writable", at, source: view.scratch })),
    ...(hasHome ? [{ kind: "home", at: home } as const] : []),
    // Vite and others keep temporary files among the packages, wherever a link or a folder above puts those.
    ...outermost([...extras.readOnly, ...view.readOnly], hasHome ? home : null).flatMap((at) =>
      present(basename(at) === "node_modules" ? lent : "read-only", [at]),
    ),
    ...present(lent, caches),
    { kind: "writable", at: view.root, source: view.copy, layers: view.layers },
    { kind: "writable", at: view.exchange, source: view.exchange },
    ...(view.writable ?? []).map((at): Mount => ({ kind: "writable", at, source: at })),
    // Only a folder can be lent.
    ...[
      ...present(lent, view.borrowed),
      ...(view.installed ?? []).map((place): Mount => ({ kind: lent, ...place })),
    ].map((mount): Mount => (isFolderMount(mount) ? mount : { ...mount, kind: "read-only" })),
    ...(view.placeholders ?? []).map((each): Mount => ({ kind: "placeholder", ...each })),
    ...present("hidden", [...extras.hidden, ...view.hidden]),
  ];
  return mounts.sort((a, b) => a.at.length - b.at.length);
}

/**
 * A sandbox makes missing mount points before it is confined, and Docker makes them as root. So darn makes those that
 * lie in folders which commands can write, and replaces any link that an earlier command left on the way. Returns them.
 */
export function makeMountPoints(mounts: readonly Mount[]): string[] {
  return inWritableFolders(mounts).map(({ mount, parent: { source, layers }, route }) => {
    const way = [...foldersAbove(route), route];
    const isFolder = (path: string): boolean => path !== route || isFolderMount(mount);
    const isReady = (path: string): boolean => {
      const found = [source, ...(layers?.below ?? [])].map((folder) => lstatSync(join(folder, path), IF_PRESENT));
      return isOfKind(found.find(Boolean), isFolder(path));
    };
    if (!layers || !tryOr(false, () => way.every(isReady)))
      for (const path of way) makeEntry(join(source, path), isFolder(path));
    return join(source, route);
  });
}

/** The kernel lets no command move a mount point, but a folder on the way to one can be swapped for a link. */
export function canBeDiverted(mounts: readonly Mount[]): boolean {
  return inWritableFolders(mounts).some(({ route }) => route.includes("/"));
}

/** The mounts that lie in a folder which commands can write, each with its way from that folder. */
function inWritableFolders(mounts: readonly Mount[]): { mount: Mount; parent: WritableMount; route: string }[] {
  const outer = new Map<string, Mount>();
  return mounts.flatMap((mount) => {
    const parent = outer.get(foldersAbove(mount.at).findLast((folder) => outer.has(folder)) ?? "");
    outer.set(mount.at, mount);
    return parent?.kind === "writable" ? [{ mount, parent, route: relative(parent.at, mount.at) }] : [];
  });
}

export function isFolderMount({ kind, at, source = at }: Mount): boolean {
  return kind === "writable" || kind === "home" || statSync(source).isDirectory();
}

function isOfKind(stats: Stats | undefined, isFolder: boolean): boolean {
  return (isFolder ? stats?.isDirectory() : stats?.isFile()) ?? false;
}

function makeEntry(path: string, isFolder: boolean): void {
  const stats = lstatSync(path, IF_PRESENT);
  if (isOfKind(stats, isFolder)) return;
  if (stats) rmSync(path, { recursive: true });
  if (isFolder) mkdirSync(path);
  else writeFileSync(path, "", { flag: "wx" });
}

/** The paths that are not visible already. A home folder covers the system folder that it lies in. */
function outermost(paths: readonly string[], home: string | null): string[] {
  const all = new Set(paths);
  const isVisible = (path: string): boolean =>
    foldersAbove(path).some((folder) => all.has(folder) && !isSystem(folder)) ||
    (isSystem(path) && !path.startsWith(`${home}/`));
  return [...all].filter((path) => !isVisible(path));
}
