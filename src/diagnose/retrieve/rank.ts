import { unique } from "../../core/text.ts";
import type { Embedder } from "./embeddings/embedder.ts";
import { type Similarities, searchVectors } from "./embeddings/vectors.ts";
import type { Role } from "./file-roles.ts";
import { type ScoredPiece, searchPieces } from "./pieces.ts";
import type { Search } from "./search.ts";
import { imports } from "./signals/imports.ts";
import { SIGNALS } from "./signals/index.ts";
import { meaning } from "./signals/meaning.ts";
import type { Findings, SignalScore } from "./signals/signal.ts";
import { symbol } from "./signals/symbol.ts";
import { countWithin, type IndexedFile } from "./store/code-index.ts";

type SignalName = keyof typeof SIGNALS | "symbol" | "imports" | "meaning";

/** A file's score is the sum of each signal's strength times its weight, times the share of the file's role. */
const WEIGHTS: Record<SignalName, number> = {
  words: 0.4,
  passage: 0.7,
  symbol: 0.7,
  mentions: 0.7,
  frames: 0.6,
  meaning: 0.5,
  similarCommits: 0.45,
  pathWords: 0.25,
  declarations: 0.3,
  imports: 0.3,
  quotations: 0.15,
  similarTests: 0.15,
};

const ROLE_SHARES: Record<Role, number> = { source: 1, aside: 0.6, other: 0.5, test: 0.4 };

const MAX_LEADERS = 10;
const MAX_REASONS = 3;

export type RankedFile = {
  file: IndexedFile;
  score: number;
  evidence: Map<SignalName, SignalScore>;
  /** Best first, scored from 0 to 1 among those of all files. Empty for a file that was not among the leaders. */
  pieces: ScoredPiece[];
};

/** Files are parsed, best first, until their length passes `termsToParse`. */
type RankingOptions = { embedder: Embedder | null; termsToParse: number };

/** Ranks every file by what the index holds, then cuts the leaders into symbols and ranks them again. */
export async function rankFiles(search: Search, { embedder, termsToParse }: RankingOptions): Promise<RankedFile[]> {
  const { index } = search;
  const all = index.files.map((file): RankedFile => ({ file, score: 0, evidence: new Map(), pieces: [] }));
  for (const [name, signal] of Object.entries(SIGNALS)) weigh(all, name as SignalName, signal(search));

  const worthEmbedding = all
    .filter(({ file }, place) => place < MAX_LEADERS || file.role === "source")
    .map(({ file }) => file);
  const similarities: Similarities = embedder ? await searchVectors(search, worthEmbedding, embedder) : new Map();
  weigh(all, "meaning", meaning(similarities));

  const ranked = all.filter(({ score }) => score > 0);
  const leading = ranked.slice(0, MAX_LEADERS).map(({ file }) => file);
  const leaders = ranked.slice(0, countWithin(leading, termsToParse));
  for (const leader of leaders) leader.pieces = await searchPieces(leader.file, search);
  weigh(ranked, "symbol", symbol(leaders.flatMap(({ pieces }) => pieces.slice(0, 1))));
  weigh(ranked, "imports", await imports(index, leaders));
  fusePieces(leaders, similarities);
  return ranked;
}

/** The strongest first. */
export function reasonsFor({ evidence }: RankedFile): string[] {
  const reasons = [...evidence]
    .sort(([a, first], [b, second]) => second.strength * WEIGHTS[b] - first.strength * WEIGHTS[a])
    .map(([, { why }]) => why);
  return unique(reasons).slice(0, MAX_REASONS);
}

/** Adds a signal's findings to the scores, and puts the best file first. */
function weigh(ranked: RankedFile[], name: SignalName, findings: Findings): void {
  for (const entry of ranked) {
    const evidence = findings.get(entry.file);
    if (!evidence) continue;
    entry.evidence.set(name, evidence);
    entry.score += WEIGHTS[name] * evidence.strength * ROLE_SHARES[entry.file.role];
  }
  ranked.sort((a, b) => b.score - a.score);
}

/** Gives words and meaning an equal say in each piece's score, and drops the pieces that have neither. */
function fusePieces(leaders: readonly RankedFile[], similarities: Similarities): void {
  const similarityOf = ({ file, line }: ScoredPiece): number => similarities.get(file)?.get(line) ?? 0;
  const everyPiece = leaders.flatMap(({ pieces }) => pieces);
  const bestScore = everyPiece.reduce((most, { score }) => Math.max(most, score), Number.EPSILON);
  const bestSimilarity = everyPiece.reduce((most, piece) => Math.max(most, similarityOf(piece)), Number.EPSILON);
  for (const leader of leaders) {
    leader.pieces = leader.pieces
      .map((piece) => ({ ...piece, score: (piece.score / bestScore + similarityOf(piece) / bestSimilarity) / 2 }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score);
  }
}
