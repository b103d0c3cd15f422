import { FileFinder } from "../../../core/file-finder.ts";
import { groupBy } from "../../../core/group-by.ts";
import { importedFiles, type Outline, outlineOf } from "../../../languages/outline.ts";
import type { Workspace } from "../../../workspace/workspace.ts";
import { type IndexedCommit, recentCommits, updateCommits } from "./commits.ts";
import { type IndexDatabase, rowsOf, withDatabase } from "./database.ts";
import { Documents } from "./documents.ts";
import { type IndexedFile, searchableText, updateFiles } from "./files.ts";

export type { IndexedFile };

export type IndexOptions = { workspace: Workspace; cacheDir: string };

/** For each document that holds a term, the term's positions in it, in order. */
type Postings = ReadonlyMap<number, readonly number[]>;

/** One run's view of the index: the files of its snapshot and the commits before it, whatever else is stored. */
export class CodeIndex {
  readonly byPath: ReadonlyMap<string, IndexedFile>;
  readonly finder: FileFinder;
  private readonly byDocument: ReadonlyMap<number, IndexedFile[]>;
  private readonly knownPostings = new Map<string, Postings>();

  /** Lends `use` the index, brought up to date. */
  static async with<Value>(options: IndexOptions, use: (index: CodeIndex) => Promise<Value>): Promise<Value> {
    const { workspace, cacheDir } = options;
    const hashes = recentCommits(workspace);
    return withDatabase(cacheDir, workspace.project.root, async (db) => {
      const documents = new Documents(db);
      const files = await updateFiles(db, documents, workspace);
      const commits = await updateCommits(db, documents, await hashes, workspace);
      documents.keep([...files, ...commits]);
      return use(new CodeIndex(db, workspace, files, commits));
    });
  }

  private constructor(
    readonly db: IndexDatabase,
    readonly workspace: Workspace,
    readonly files: readonly IndexedFile[],
    /** Newest first. */
    readonly commits: readonly IndexedCommit[],
  ) {
    this.byPath = new Map(files.map((file) => [file.path, file]));
    this.finder = new FileFinder(new Set(this.byPath.keys()));
    this.byDocument = groupBy(files, ({ id }) => id);
  }

  postings(term: string): Postings {
    const known = this.knownPostings.get(term);
    if (known) return known;
    const columns = "json_group_array(doc) AS documents, json_group_array(offset) AS offsets";
    const row = this.db.prepare(`SELECT ${columns} FROM occurrences WHERE term = ?`).get(term);
    const offsets: number[] = JSON.parse(row.offsets);
    const documents: number[] = JSON.parse(row.documents);
    const postings = new Map<number, number[]>();
    for (let start = 0, end = 1; start < documents.length; end++) {
      if (documents[end] === documents[start]) continue;
      postings.set(documents[start] ?? 0, offsets.slice(start, end));
      start = end;
    }
    this.knownPostings.set(term, postings);
    return postings;
  }

  /** Terms hold no quotation marks, so nothing in them is read as query syntax. */
  filesWithPhrase(terms: readonly string[]): IndexedFile[] {
    return this.filesOf(rowsOf<[number]>(this.db, "rowid", "words WHERE words MATCH ?", `"${terms.join(" ")}"`).flat());
  }

  filesDeclaring(name: string): IndexedFile[] {
    return this.filesOf(rowsOf<[number]>(this.db, "document", "declarations WHERE name = ?", name).flat());
  }

  text({ path }: IndexedFile): string {
    return searchableText(path, this.workspace);
  }

  /** A file is parsed when it is first asked for, and never again while its content stays. */
  async outline(file: IndexedFile): Promise<Outline> {
    const stored = this.db.prepare("SELECT outline FROM outlines WHERE document = ?").get(file.id);
    // A value may have become known as a secret since the outline was stored.
    const masked = (_: string, part: unknown): unknown => (typeof part === "string" ? this.workspace.mask(part) : part);
    if (stored) return JSON.parse(stored.outline, masked);
    this.workspace.signal.throwIfAborted();
    const outline = await outlineOf(file.path, this.text(file));
    this.db.prepare("INSERT OR IGNORE INTO outlines VALUES (?, ?)").run(file.id, JSON.stringify(outline));
    return outline;
  }

  async importsOf(file: IndexedFile): Promise<IndexedFile[]> {
    const { imports } = await this.outline(file);
    return importedFiles(file.path, imports, this.finder).flatMap((path) => this.byPath.get(path) ?? []);
  }

  private filesOf(documents: readonly number[]): IndexedFile[] {
    return documents.flatMap((id) => this.byDocument.get(id) ?? []);
  }
}

/** How many of `files`, from the first, it takes to pass a length of `terms`. Parsing is slow, so it has a budget. */
export function countWithin(files: readonly IndexedFile[], terms: number): number {
  let count = 0;
  for (let left = terms; left >= 0 && count < files.length; count++) left -= files[count]?.length ?? 0;
  return count;
}
