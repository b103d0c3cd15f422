import type { FileLine } from "../core/diagnosis.ts";
import type { Snapshot } from "../workspace/snapshot.ts";

/** The baseline's files, line by line. */
export class SourceLines {
  private readonly files = new Map<string, string[]>();

  constructor(private readonly snapshot: Snapshot) {}

  /** The line, with `reach` lines either side of it. */
  at({ file, line }: FileLine, reach = 0): string {
    const lines = this.files.get(file) ?? (this.snapshot.text(file) ?? "").split("\n");
    this.files.set(file, lines);
    return lines.slice(Math.max(0, line - 1 - reach), line + reach).join("\n");
  }
}
