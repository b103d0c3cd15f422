import { type IndexDatabase, inTransaction, rowsOf } from "./database.ts";

/** `length` counts terms. */
export type Document = { id: number; length: number };

/** `touched` are the files that a commit changed. */
type Content = { terms: readonly string[]; declared?: readonly string[]; touched?: readonly string[] };

const TERMS_PER_TRANSACTION = 400_000;

/** The documents of the index. Writes are gathered, so that the lock is taken seldom and held briefly. */
export class Documents {
  private readonly byHash = new Map<string, Document>();
  private readonly pending = new Map<string, Content>();
  private pendingTerms = 0;

  constructor(private readonly db: IndexDatabase) {
    for (const [hash, id, length] of rowsOf<[string, number, number]>(db, "hash, id, length", "documents")) {
      this.byHash.set(hash, { id, length });
    }
  }

  has(hash: string): boolean {
    return this.byHash.has(hash) || this.pending.has(hash);
  }

  /** A document that was added is there after `flush`. */
  get(hash: string): Document | undefined {
    return this.byHash.get(hash);
  }

  add(hash: string, content: Content): void {
    this.pending.set(hash, content);
    this.pendingTerms += content.terms.length;
    if (this.pendingTerms > TERMS_PER_TRANSACTION) this.flush();
  }

  flush(): void {
    if (this.pending.size === 0) return;
    const { db } = this;
    const find = db.prepare("SELECT id FROM documents WHERE hash = ?");
    const addDocument = db.prepare("INSERT INTO documents (hash, length, used, touched) VALUES (?, ?, unixepoch(), ?)");
    const addWords = db.prepare("INSERT INTO words (rowid, terms) VALUES (?, ?)");
    const addNames = db.prepare("INSERT INTO declarations SELECT value, ? FROM json_each(?)");
    const added: [number, Content][] = [];
    inTransaction(db, () => {
      for (const [hash, content] of this.pending) {
        const { length } = content.terms;
        // Another run may have stored it since this one looked.
        const stored: number | undefined = find.get(hash)?.id;
        const id =
          stored ?? Number(addDocument.run(hash, length, JSON.stringify(content.touched ?? [])).lastInsertRowid);
        this.byHash.set(hash, { id, length });
        if (stored === undefined) added.push([id, content]);
      }
      for (const [id, { declared = [] }] of added) addNames.run(id, JSON.stringify(declared));
      // Last and together: FTS5 writes a new segment whenever another table's statement comes between two rows.
      for (const [id, { terms }] of added) addWords.run(id, terms.join(" "));
    });
    this.pending.clear();
    this.pendingTerms = 0;
  }

  /** Keeps the documents in use, and as many of the last used as well: those serve other branches and other runs. */
  keep(inUse: readonly Document[]): void {
    const { db } = this;
    const ids = JSON.stringify(inUse.map(({ id }) => id));
    const listed = "IN (SELECT value FROM json_each(?))";
    const unmarked = `id ${listed} AND used < unixepoch() - 3600`;
    if (db.prepare(`SELECT 1 FROM documents WHERE ${unmarked}`).get(ids)) {
      db.prepare(`UPDATE documents SET used = unixepoch() WHERE ${unmarked}`).run(ids);
    }
    if (this.byHash.size <= 2 * inUse.length) return;
    const oldest = `SELECT id FROM documents WHERE id NOT ${listed} ORDER BY used DESC, id DESC LIMIT -1 OFFSET ?`;
    inTransaction(db, () => {
      const rows = db.prepare(oldest).all(ids, inUse.length);
      const stale = JSON.stringify(rows.map(({ id }) => id));
      for (const table of ["declarations", "outlines", "vectors"]) {
        db.prepare(`DELETE FROM ${table} WHERE document ${listed}`).run(stale);
      }
      for (const table of ["words", "documents"]) db.prepare(`DELETE FROM ${table} WHERE rowid ${listed}`).run(stale);
    });
  }
}
