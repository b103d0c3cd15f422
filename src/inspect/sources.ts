import { decodeFile, withoutBom } from "../core/file-text.ts";
import type { FileState, Patch } from "../core/patch.ts";
import { unique } from "../core/text.ts";
import type { Snapshot } from "../workspace/snapshot.ts";

const LINE_BREAK = /\r\n|\r|\n/;

/** The project's text with a patch laid over it. It never reads a copy, in which a command may have left links. */
export class Sources {
  private readonly split = new Map<string, string[]>();

  constructor(
    private readonly snapshot: Snapshot,
    readonly patch: Patch,
    private readonly unreadable: ReadonlySet<string> = new Set(),
  ) {}

  paths(): string[] {
    return unique([...this.snapshot.files, ...this.patch.map(({ path }) => path)]).filter((path) => this.has(path));
  }

  has(path: string): boolean {
    const change = this.patch.find((it) => it.path === path);
    return change ? change.after !== null : this.snapshot.files.has(path);
  }

  /** Without its byte order mark. Null for anything but a file of the project. */
  text(path: string): string | null {
    if (this.unreadable.has(path)) return null;
    const change = this.patch.find((it) => it.path === path);
    const state: FileState | null = change ? change.after : this.snapshot.read(path);
    return state && state.kind !== "symlink" ? withoutBom(decodeFile(state.bytes).text) : null;
  }

  lines(path: string): string[] {
    const lines = this.split.get(path) ?? this.text(path)?.split(LINE_BREAK) ?? [];
    this.split.set(path, lines);
    return lines;
  }

  /** The code on a 1-based line, without its indentation. */
  code(path: string, line: number): string {
    return this.lines(path)[line - 1]?.trim() ?? "";
  }
}
