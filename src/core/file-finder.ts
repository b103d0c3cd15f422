import { basename, dirname } from "node:path";

/** Looks a project's files up by a part of their paths. */
export class FileFinder {
  private readonly byName = new Map<string, string[]>();
  private readonly byFolder = new Map<string, string[]>();

  constructor(private readonly files: ReadonlySet<string>) {
    for (const file of files) {
      append(this.byName, basename(file), file);
      append(this.byFolder, dirname(file), file);
    }
  }

  /** The first of `paths` that is a file, as a list of one or none. */
  firstOf(paths: readonly string[]): string[] {
    return paths.filter((path) => this.files.has(path)).slice(0, 1);
  }

  /** The files whose last path segments are `ending`, shortest path first. */
  endingWith(ending: string): string[] {
    return (this.byName.get(basename(ending)) ?? [])
      .filter((file) => file === ending || file.endsWith(`/${ending}`))
      .sort((a, b) => a.length - b.length);
  }

  inFolder(folder: string): readonly string[] {
    return this.byFolder.get(folder) ?? [];
  }
}

/** `a/b/c`, `b/c` and `c`. */
export function endingsOf(path: string): string[] {
  return path.split("/").map((_, start, segments) => segments.slice(start).join("/"));
}

function append(lists: Map<string, string[]>, key: string, file: string): void {
  const list = lists.get(key);
  if (list) list.push(file);
  else lists.set(key, [file]);
}
