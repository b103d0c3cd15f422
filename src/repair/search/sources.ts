import { decodeFile, type FileText } from "../../core/file-text.ts";
import type { AdvancedRepairFacts } from "../../languages/facts/repair.ts";
import { languageOf } from "../../languages/index.ts";
import { parseFile } from "../../languages/parse.ts";
import { Source } from "../../syntax/source.ts";
import type { Snapshot } from "../../workspace/snapshot.ts";
import type { Program } from "./candidate.ts";

/** Absent where only operators and constants are edited. */
export function advancedFactsOf({ path }: Source): AdvancedRepairFacts | undefined {
  return languageOf(path)?.repair?.advanced;
}

/** Reads and parses the files of programs, each text once. */
export class ProgramSources {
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
