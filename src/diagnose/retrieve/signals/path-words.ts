import { dirname } from "node:path";
import { moduleName } from "../../../languages/module-name.ts";
import { rarity } from "../bm25.ts";
import { addTo } from "../sums.ts";
import { termsOf } from "../terms.ts";
import { type Signal, Tally } from "./signal.ts";

const FOLDER_SHARE = 0.5;

/** The file or its folder is called what the report talks about. */
export const pathWords: Signal = ({ index, query }) => {
  const isAsked = (term: string): boolean => query.terms.has(term);
  const folders = new Map<string, string[]>();
  const holders = new Map<string, number>();
  const matches = index.files.map((file) => {
    const folder = dirname(file.path);
    const inFolder = folders.get(folder) ?? termsOf(folder).filter(isAsked);
    folders.set(folder, inFolder);
    const shares = new Map(inFolder.map((term) => [term, FOLDER_SHARE]));
    const inName = termsOf(moduleName(file.path));
    for (const term of inName.filter(isAsked)) shares.set(term, 1 / Math.sqrt(inName.length));
    for (const term of shares.keys()) addTo(holders, term, 1);
    return { file, shares };
  });

  const tally = new Tally();
  for (const { file, shares } of matches) {
    for (const [term, share] of shares) {
      const points = share * (query.terms.get(term) ?? 0) * rarity(holders.get(term) ?? 0, index.files.length);
      tally.add(file, points, "its path has words of the report");
    }
  }
  return tally.findings(rarity(1, index.files.length) / 2);
};
