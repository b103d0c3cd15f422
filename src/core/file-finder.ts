import { basename, dirname } from "node:path";
import { groupBy } from "./group-by.ts";

/** Looks a project's files up by a part of their paths. */
export class FileFinder {
  private readonly byName: ReadonlyMap<string, string[]>;
  private readonly byFolder: ReadonlyMap<string, string[]>;

  constructor(private readonly files: ReadonlySet<string>) {
    this.byName = groupBy(files, basename);
    this.byFolder = groupBy(files, dirname);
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
