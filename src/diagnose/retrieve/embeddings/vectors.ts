import { messageOf, SetupError } from "../../../core/errors.ts";
import { groupBy } from "../../../core/group-by.ts";
import { type Piece, piecesOf } from "../pieces.ts";
import type { Search } from "../search.ts";
import type { CodeIndex, IndexedFile } from "../store/code-index.ts";
import { type IndexDatabase, inTransaction, rowsOf } from "../store/database.ts";
import type { Embedder } from "./embedder.ts";

/** For each file that has vectors, the cosine similarity to the query of the piece that starts on each line. */
export type Similarities = ReadonlyMap<IndexedFile, ReadonlyMap<number, number>>;

type SimilarityRow = [document: number, line: number, similarity: number | null];

/** One search embeds files until it has passed this many pieces, so a large project is embedded a part at a time. */
const NEW_PIECES_PER_SEARCH = 500;
const TEXTS_PER_REQUEST = 32;
const MAX_PIECE_TEXT_LENGTH = 400;
const MAX_QUERY_TEXT_LENGTH = 1000;

/** Embeds the first of `files` that have no vectors yet, then compares the query with every vector there is. */
export async function searchVectors(
  { index, query }: Search,
  files: readonly IndexedFile[],
  embedder: Embedder,
): Promise<Similarities> {
  const text = query.lines.join("\n").slice(0, MAX_QUERY_TEXT_LENGTH).toWellFormed();
  if (!text) return new Map();
  await loadExtension(index.db);
  const [target = new Float32Array()] = await embedder.embed([text]);
  // A server may put another model behind the same name.
  const model = `${embedder.id} ${target.length}`;
  await embedFiles(index, files, embedder, model);

  const columns = "document, line, 1 - vec_distance_cosine(vector, ?)";
  const rows = rowsOf<SimilarityRow>(index.db, columns, "vectors WHERE model = ?", bytesOf(target), model);
  const byDocument = groupBy(rows, ([id]) => id);
  const byLine = (id: number): Map<number, number> =>
    new Map(byDocument.get(id)?.map(([, line, similarity]) => [line, similarity ?? 0]));
  return new Map(index.files.filter(({ id }) => byDocument.has(id)).map((file) => [file, byLine(file.id)]));
}

async function embedFiles(
  index: CodeIndex,
  files: readonly IndexedFile[],
  embedder: Embedder,
  model: string,
): Promise<void> {
  const { db } = index;
  const done = new Set(
    rowsOf<[number]>(db, "document", "(SELECT DISTINCT document FROM vectors WHERE model = ?)", model).flat(),
  );
  const pieces: Piece[] = [];
  for (const file of files.filter(({ id }) => !done.has(id))) {
    if (pieces.length >= NEW_PIECES_PER_SEARCH) break;
    for (const piece of await piecesOf(file, index)) if (piece.definition?.kind !== "value") pieces.push(piece);
  }
  // A batch is padded to its longest text, so texts of a length go together.
  const texts = pieces.map((piece) => ({ piece, text: textOf(piece) })).sort((a, b) => a.text.length - b.text.length);
  const vectors: Float32Array[] = [];
  for (let at = 0; at < texts.length; at += TEXTS_PER_REQUEST) {
    index.workspace.signal.throwIfAborted();
    vectors.push(...(await embedder.embed(texts.slice(at, at + TEXTS_PER_REQUEST).map(({ text }) => text))));
  }
  const save = db.prepare("INSERT OR IGNORE INTO vectors VALUES (?, ?, ?, ?)");
  inTransaction(db, () => {
    for (const [at, { piece }] of texts.entries())
      save.run(piece.file.id, model, piece.line, bytesOf(vectors[at] ?? new Float32Array()));
  });
}

function textOf({ definition, lines }: Piece): string {
  const text = [definition?.qualifiedName ?? "", ...lines].join(" ").replace(/\s+/g, " ");
  return text.slice(0, MAX_PIECE_TEXT_LENGTH).toWellFormed();
}

function bytesOf({ buffer, byteOffset, byteLength }: Float32Array): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

async function loadExtension(db: IndexDatabase): Promise<void> {
  try {
    const { getLoadablePath } = await import("sqlite-vec");
    db.enableLoadExtension(true);
    db.loadExtension(getLoadablePath());
  } catch (error) {
    throw new SetupError(
      `Embeddings need sqlite-vec, which does not load on this machine (${messageOf(error)}).`,
      "Install darn with its optional dependencies, or turn embeddings off.",
    );
  }
}
