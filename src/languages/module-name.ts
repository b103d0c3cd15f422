import { basename, parse } from "node:path";

/** What a file is called, without its extension. A package's entry file goes by the name of its folder. */
export function moduleName(path: string): string {
  const { dir, name } = parse(path);
  return dir && ["__init__", "index", "mod"].includes(name) ? basename(dir) : name;
}
