import { basename, parse } from "node:path";
import { allFacts, languageOf } from "./index.ts";

const FOLDER_MODULES = allFacts(({ files }) => files.folderModules);

/** What a file is called, without its extension. A package's entry file goes by the name of its folder. */
export function moduleName(path: string): string {
  const { dir, name } = parse(path);
  return dir && FOLDER_MODULES.includes(name) ? basename(dir) : name;
}

/** Whether a file is there for the sake of its folder, as `__init__.py` and `conftest.py` are. */
export function isFolderSupport(path: string): boolean {
  const { folderModules, implied } = languageOf(path)?.files ?? {};
  return Boolean(folderModules?.includes(parse(path).name) || implied?.test(basename(path)));
}
