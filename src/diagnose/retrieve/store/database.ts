import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { DatabaseSyncInstance } from "@photostructure/sqlite";
import { DAY } from "../../../core/time.ts";

export type IndexDatabase = DatabaseSyncInstance;

/** Part of the file's name. Raise it with any change to the schema or to how text becomes terms, names or outlines. */
const VERSION = 2;

/** A document is a file's content or a commit. It is known by its hash and never changes, so runs can share it. */
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT, hash TEXT NOT NULL UNIQUE, length INTEGER NOT NULL, used INTEGER NOT NULL,
    touched TEXT
  );
  CREATE TABLE IF NOT EXISTS stamps (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, hash TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS declarations (name TEXT, document INTEGER, PRIMARY KEY (name, document)) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS outlines (document INTEGER PRIMARY KEY, outline TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS vectors (
    document INTEGER, model TEXT, line INTEGER, vector BLOB NOT NULL, PRIMARY KEY (document, model, line)
  );
  CREATE VIRTUAL TABLE IF NOT EXISTS words
    USING fts5(terms, content='', contentless_delete=1, tokenize="ascii tokenchars '_'");
  CREATE VIRTUAL TABLE IF NOT EXISTS occurrences USING fts5vocab(words, instance);
`;

const LOCK_WAIT_MS = 20_000;
const KEPT_MS = 30 * DAY;

/** SQLite's result codes for a damaged file, and for one that is locked, read-only, out of reach or on a full disk. */
const DAMAGED = [11, 26];
const UNAVAILABLE = [5, 8, 10, 13, 14];

/** Lends `use` the project's index. A damaged one is made again; one that cannot be kept is held in memory. */
export async function withDatabase<Value>(
  cacheDir: string,
  projectRoot: string,
  use: (db: IndexDatabase) => Promise<Value>,
): Promise<Value> {
  const file = indexFile(join(cacheDir, "index"), projectRoot);
  if (!file) return useFile(":memory:", use);
  try {
    return await useFile(file, use);
  } catch (error) {
    const code = ((error as { errcode?: number }).errcode ?? 0) & 0xff;
    if (UNAVAILABLE.includes(code)) return useFile(":memory:", use);
    if (!DAMAGED.includes(code)) throw error;
    for (const suffix of ["", "-journal"]) rmSync(file + suffix, { force: true });
    return useFile(file, use);
  }
}

/** `write` must not wait for anything: another run in this process would block it while asking for the same lock. */
export function inTransaction<Value>(db: IndexDatabase, write: () => Value): Value {
  db.exec("BEGIN IMMEDIATE");
  try {
    const value = write();
    db.exec("COMMIT");
    return value;
  } finally {
    if (db.isTransaction) db.exec("ROLLBACK");
  }
}

/** The rows of a query, each as a list of its columns. One JSON text crosses into JavaScript far quicker than rows. */
export function rowsOf<Row extends unknown[]>(
  db: IndexDatabase,
  columns: string,
  source: string,
  ...values: (string | Uint8Array)[]
): Row[] {
  const { rows } = db.prepare(`SELECT json_group_array(json_array(${columns})) AS rows FROM ${source}`).get(...values);
  return JSON.parse(rows);
}

async function useFile<Value>(file: string, use: (db: IndexDatabase) => Promise<Value>): Promise<Value> {
  const { DatabaseSync } = await import("@photostructure/sqlite");
  const db = new DatabaseSync(file, { timeout: LOCK_WAIT_MS, allowExtension: true });
  try {
    // No write-ahead log: writes are brief, and a log's shared memory fails on network drives.
    db.exec(`PRAGMA synchronous = OFF; ${SCHEMA}`);
    return await use(db);
  } finally {
    db.close();
  }
}

/** Null where the folder cannot be made. Indexes that nothing has written to for a month are removed on the way. */
function indexFile(folder: string, projectRoot: string): string | null {
  const name = `${createHash("sha256").update(projectRoot).digest("hex").slice(0, 16)}-v${VERSION}.sqlite`;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const other of readdirSync(folder).filter((entry) => !entry.startsWith(name))) {
      const changed = statSync(join(folder, other), { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (changed < Date.now() - KEPT_MS) rmSync(join(folder, other), { force: true });
    }
    return join(folder, name);
  } catch {
    return null;
  }
}
