import { realpathSync } from "node:fs";
import { SourceMap, type SourceMapping } from "node:module";
import { dirname, join, resolve } from "node:path";
import { isWithin } from "../core/paths.ts";
import type { Frame } from "../core/report.ts";
import { readState } from "../workspace/files.ts";

type FoundMap = { map: SourceMap; folder: string };

const MAP_COMMENT = "//# sourceMappingURL=";

/** Leads frames in the project's compiled JavaScript back to their source. Build folders are often ignored by git. */
export class SourceMaps {
  private readonly found = new Map<string, FoundMap | null>();

  constructor(private readonly root: string) {}

  sourceOf(frame: Frame): Frame | null {
    if (frame.column === undefined || !/\.[cm]?js$/.test(frame.file) || frame.file.includes("node_modules"))
      return null;
    if (!this.found.has(frame.file)) this.found.set(frame.file, this.find(frame.file));
    const found = this.found.get(frame.file);
    if (!found) return null;
    const { originalSource, originalLine = 0 }: Partial<SourceMapping> = found.map.findEntry(
      frame.line - 1,
      frame.column - 1,
    );
    if (!originalSource) return null;
    const file = resolve(found.folder, originalSource.replace(/^file:\/\//, ""));
    return { file, line: originalLine + 1, functionName: frame.functionName, code: null };
  }

  /** The path may be another machine's, so each of its endings is tried under the project's root. */
  private find(spelling: string): FoundMap | null {
    const names = spelling.split(/[\\/]/);
    for (const [start] of names.entries()) {
      const script = join(this.root, ...names.slice(start));
      const text = this.read(script);
      if (text !== null) return text.includes(MAP_COMMENT) ? this.load(script, text) : null;
    }
    return null;
  }

  private load(script: string, text: string): FoundMap | null {
    const url = text.slice(text.lastIndexOf(MAP_COMMENT) + MAP_COMMENT.length).trim();
    const isInline = url.startsWith("data:");
    const file = isInline ? script : resolve(dirname(script), url);
    const json = isInline ? Buffer.from(url.slice(url.indexOf(",") + 1), "base64").toString() : this.read(file);
    try {
      const payload = JSON.parse(json ?? "");
      return { map: new SourceMap(payload), folder: resolve(dirname(file), payload.sourceRoot ?? "") };
    } catch {
      // A missing or broken map leaves the frame where it is.
      return null;
    }
  }

  /** The path comes from a report, so it must not lead out of the project. */
  private read(path: string): string | null {
    const state = isWithin(this.root, path) ? readState(path) : null;
    return state && isWithin(this.root, realpathSync(dirname(path))) ? state.bytes.toString() : null;
  }
}
