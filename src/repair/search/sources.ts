import { decodeFile, type FileText } from "../../core/file-text.ts";
import { parseFile } from "../../languages/parse.ts";
import type { Snapshot } from "../../workspace/snapshot.ts";
import type { Program } from "./candidate.ts";
import { Source } from "./syntax/source.ts";

/** Reads and parses the files of programs, each text once. */
export class Sources {
  private readonly originals = new Map<string, FileText>();
  private readonly parsed = new WeakMap<FileText, Source | null>();

  constructor(
    readonly snapshot: Snapshot,
    private readonly script: string | null,
  ) {}

  fileOf(program: Program, path: string): FileText {
    const file = program[path] ?? this.originals.get(path);
    if (file) return file;
    const state = this.snapshot.read(path);
    const original = decodeFile(state && state.kind !== "symlink" ? state.bytes : Buffer.alloc(0));
    this.originals.set(path, original);
    return original;
  }

  async sourceOf(program: Program, path: string): Promise<Source | null> {
    const file = this.fileOf(program, path);
    if (!this.parsed.has(file)) {
      const parsed = await parseFile(path, file.text);
      this.parsed.set(file, parsed && new Source(parsed, path === this.script));
    }
    return this.parsed.get(file) ?? null;
  }
}
