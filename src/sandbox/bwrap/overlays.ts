import { execFile, execFileSync } from "node:child_process";
import { linkSync, lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Sandbox } from "../sandbox.ts";
import { layerArguments, systemArguments } from "./mounts.ts";

const TREE = "/tree";
const LIST_MISSING = 'for path; do [ -e "./$path" ] || [ -L "./$path" ] || printf "%s\\0" "$path"; done';
const PATHS_AT_ONCE = 500;

/** `isolation` is what confines bubblewrap's commands here. */
export function bubblewrapOverlays(program: string, isolation: readonly string[]): NonNullable<Sandbox["overlaysIn"]> {
  async function inOverlay(mount: readonly string[], script: string, ...words: string[]): Promise<string> {
    const args = [...isolation, ...systemArguments(), ...mount, "--chdir", TREE, "/bin/sh", "-c", script, "sh"];
    return (await promisify(execFile)(program, [...args, ...words], { env: {} })).stdout;
  }

  async function missingIn(layers: readonly string[], paths: readonly string[]): Promise<string[]> {
    const mount = [...layers.flatMap((layer) => ["--overlay-src", layer]), "--ro-overlay", TREE];
    let listing = "";
    for (let at = 0; at < paths.length; at += PATHS_AT_ONCE)
      listing += await inOverlay(mount, LIST_MISSING, ...paths.slice(at, at + PATHS_AT_ONCE));
    return listing.split("\0").filter(Boolean);
  }

  /** A mark is the device 0:0, which Node cannot make. Like the kernel, darn links to one that it has. */
  function markRemoved(path: string, folder: string): void {
    const mark = join(folder, "removed");
    if (!lstatSync(mark, { throwIfNoEntry: false })) execFileSync("mknod", [mark, "c", "0", "0"], { stdio: "ignore" });
    linkSync(mark, path);
  }

  return async (folder) => {
    const [lower, upper, work] = [join(folder, "lower"), join(folder, "upper"), join(folder, "work")];
    try {
      for (const path of [join(lower, "remade"), upper, work]) mkdirSync(path, { recursive: true });
      for (const path of ["remade/file", "removed"]) writeFileSync(join(lower, path), "");
      markRemoved(join(upper, "removed"), folder);
      await inOverlay(layerArguments({ below: [lower], work }, upper, TREE), "rm -r remade && mkdir remade");
      if ((await missingIn([lower, upper], ["remade", "remade/file", "removed"])).length !== 2) return null;
      return { missingIn, markRemoved: (path) => markRemoved(path, folder) };
    } catch {
      return null;
    }
  };
}
