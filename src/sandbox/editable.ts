import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { basename, delimiter, dirname, join, relative } from "node:path";
import { groupBy } from "../core/group-by.ts";
import { unique } from "../core/text.ts";
import type { Editable, Environment } from "../languages/facts/toolchain.ts";
import type { View } from "./sandbox.ts";

/** An editable install names the user's folder. Where the copy cannot take its place, the import path leads to the copy. */
export function withImportPaths(env: Environment, view: View): Environment {
  const paths = [...groupBy(view.editable, ({ variable }) => variable)].map(([name, installs]) => {
    const added = unique(installs.map((each) => importPathOf(each, view)));
    return [name, [env[name], ...added].filter(Boolean).join(delimiter)];
  });
  return { ...env, ...Object.fromEntries(paths) };
}

function importPathOf({ path, module }: Editable, { root, copy, scratch }: View): string {
  const inCopy = join(copy, relative(root, path));
  if (!module) return inCopy;
  if (basename(path) === module) return dirname(inCopy);
  // The package is installed under another name than its folder has.
  const link = join(scratch, "darn-editable", module);
  mkdirSync(dirname(link), { recursive: true });
  rmSync(link, { force: true });
  symlinkSync(inCopy, link);
  return dirname(link);
}
