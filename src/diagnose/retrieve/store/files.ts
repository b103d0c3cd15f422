import { createHash } from "node:crypto";
import { extname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { isBinary, withoutBom } from "../../../core/file-text.ts";
import { MAX_PARSED_FILE_SIZE } from "../../../languages/parse.ts";
import { statsOf } from "../../../workspace/files.ts";
import { isSettled } from "../../../workspace/stamps.ts";
import type { Workspace } from "../../../workspace/workspace.ts";
import { declaredNames } from "../declared-names.ts";
import { type FileRole, isCodeFile, isWorthIndexing, roleOf } from "../file-roles.ts";
import { termsOf } from "../terms.ts";
import { type IndexDatabase, inTransaction, rowsOf } from "./database.ts";
import type { Document, Documents } from "./documents.ts";

export type IndexedFile = Document & { path: string; role: FileRole };

const MAX_CHARACTERS_OF_PROSE = 50_000;
const FILES_BETWEEN_PAUSES = 100;

/** Brings the index up to the snapshot. A file whose size and times are as they were is not read. */
export async function updateFiles(
  db: IndexDatabase,
  documents: Documents,
  workspace: Workspace,
): Promise<IndexedFile[]> {
  const rows = rowsOf<[string, string, string]>(db, "path, stamp, hash", "stamps");
  const stamps = new Map(rows.map(([path, stamp, hash]) => [path, { stamp, hash }]));
  const hashes = new Map<string, string>();
  const restamped: [path: string, stamp: string, hash: string][] = [];
  let filesRead = 0;

  const paths = [...workspace.snapshot.files].filter((it) => isWorthIndexing(it) && !workspace.guarded.has(it));
  for (const path of paths.sort()) {
    const stamp = stampOf(path, workspace);
    const known = stamps.get(path);
    if (known?.stamp === stamp && documents.has(known.hash)) {
      hashes.set(path, known.hash);
      continue;
    }
    const hash = addFile(path, documents, workspace);
    hashes.set(path, hash);
    if (stamp) restamped.push([path, stamp, hash]);
    if (++filesRead % FILES_BETWEEN_PAUSES === 0) await setImmediate(null, { signal: workspace.signal });
  }
  documents.flush();
  const gone = [...stamps.keys()].filter((path) => !hashes.has(path));
  saveStamps(db, restamped, gone);

  return [...hashes].flatMap(([path, hash]) => {
    const document = documents.get(hash);
    return document?.length ? [{ ...document, path, role: roleOf(path) }] : [];
  });
}

/** A file's text with every known secret masked. Empty for a link, and for a binary or very large file. */
export function searchableText(path: string, { snapshot, mask }: Pick<Workspace, "mask" | "snapshot">): string {
  if (snapshot.sizeOf(path) > MAX_PARSED_FILE_SIZE) return "";
  const state = snapshot.read(path);
  return state && state.kind !== "symlink" && !isBinary(state.bytes) ? mask(state.bytes.toString()) : "";
}

function addFile(path: string, documents: Documents, workspace: Pick<Workspace, "mask" | "snapshot">): string {
  const isCode = isCodeFile(path);
  const text = searchableText(path, workspace).slice(0, isCode ? undefined : MAX_CHARACTERS_OF_PROSE);
  // The extension decides how the same text is read.
  const hash = createHash("sha1")
    .update(`${extname(path)}\0`)
    .update(text)
    .digest("base64");
  if (!documents.has(hash)) {
    const lines = withoutBom(text);
    documents.add(hash, { terms: termsOf(lines), declared: isCode ? declaredNames(lines) : [] });
  }
  return hash;
}

/** Null where the user's file may differ from the snapshot's. */
function stampOf(path: string, { project, snapshot }: Pick<Workspace, "project" | "snapshot">): string | null {
  const stats = snapshot.pasted.has(path) ? null : statsOf(join(project.root, path));
  if (!stats) return null;
  return isSettled(stats, snapshot.takenAt) ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : null;
}

function saveStamps(db: IndexDatabase, restamped: readonly [string, string, string][], gone: readonly string[]): void {
  if (restamped.length + gone.length === 0) return;
  const save = db.prepare("INSERT OR REPLACE INTO stamps VALUES (?, ?, ?)");
  const forget = db.prepare("DELETE FROM stamps WHERE path = ?");
  inTransaction(db, () => {
    for (const row of restamped) save.run(...row);
    for (const path of gone) forget.run(path);
  });
}
