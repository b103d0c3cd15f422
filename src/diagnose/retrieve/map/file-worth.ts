import { moduleName } from "../../../languages/module-name.ts";
import type { CodeIndex, IndexedFile } from "../store/code-index.ts";
import { addTo } from "../sums.ts";
import { termsOf } from "../terms.ts";

/** How much a file matters by its place in the import graph around the focus. */
const CLOSENESS = { focus: 8, imported: 3, importer: 2 };
const FILES_WITH_IMPORTERS = 3;
const MAX_IMPORTERS_TRIED = 6;

/** The focus and the source files, each with how much it matters to the focus, most first. */
export async function filesByWorth(index: CodeIndex, focus: readonly IndexedFile[]): Promise<Map<IndexedFile, number>> {
  const worth = baseWorthOfSources(index);
  for (const [place, file] of focus.entries()) {
    const share = 1 / Math.sqrt(place + 1);
    const importers = place < FILES_WITH_IMPORTERS ? await importersOf(file, index) : [];
    addTo(worth, file, CLOSENESS.focus * (1 + share));
    for (const other of await index.importsOf(file)) addTo(worth, other, (CLOSENESS.imported * share) / focus.length);
    for (const other of importers) addTo(worth, other, (CLOSENESS.importer * share) / focus.length);
  }
  return new Map([...worth].sort((a, b) => b[1] - a[1]));
}

/** Large files that often change are a project's core. Always below 1, so that the import graph says more. */
function baseWorthOfSources({ files, commits }: CodeIndex): Map<IndexedFile, number> {
  const changes = new Map<string, number>();
  for (const { touched } of commits) for (const path of touched) addTo(changes, path, 1);
  const baseWorth = ({ path, length }: IndexedFile): number =>
    1 - 1 / Math.log(Math.E + length * (1 + (changes.get(path) ?? 0)));
  return new Map(files.filter(({ role }) => role === "source").map((file) => [file, baseWorth(file)]));
}

/** Only a file that spells the module's name can import it, and only the few that do so most are parsed. */
async function importersOf(file: IndexedFile, index: CodeIndex): Promise<IndexedFile[]> {
  const [name = ""] = termsOf(moduleName(file.path));
  const postings = index.postings(name);
  const density = ({ id, length }: IndexedFile): number => (postings.get(id)?.length ?? 0) / length;
  const likely = index.files.filter((other) => other.role === "source" && other !== file && postings.has(other.id));
  const importers: IndexedFile[] = [];
  for (const other of likely.sort((a, b) => density(b) - density(a)).slice(0, MAX_IMPORTERS_TRIED)) {
    if ((await index.importsOf(other)).includes(file)) importers.push(other);
  }
  return importers;
}
