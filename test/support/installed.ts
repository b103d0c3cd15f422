import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { read } from "./project.ts";

/** Gives `folder` a node_modules with only darn's packed files and its declared dependencies, and returns it. */
export function installDarn(folder: string) {
  const manifest = JSON.parse(read(".", "package.json"));
  const modules = join(folder, "node_modules");
  const filter = (path: string) => !manifest.files.includes(`!${path}`);
  for (const path of ["package.json", ...manifest.files].filter((entry) => !entry.startsWith("!")))
    cpSync(path, join(modules, "darn", path), { recursive: true, filter });
  for (const name of Object.keys(manifest.dependencies)) {
    mkdirSync(dirname(join(modules, name)), { recursive: true });
    symlinkSync(resolve("node_modules", name), join(modules, name));
  }
  return modules;
}
