import { scoreDocuments, weightsAmong } from "../search.ts";
import { type Signal, Tally } from "./signal.ts";

const MAX_SIMILAR = 20;

/** Earlier commits whose messages resemble the report changed the file. */
export const similarCommits: Signal = ({ index, query }) => {
  const scores = scoreDocuments(index.commits, index, weightsAmong(index.commits, index, query));
  const similar = index.commits
    .map((commit) => ({ commit, score: scores.get(commit.id) ?? 0 }))
    .filter(({ commit }) => commit.touched.length > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_SIMILAR);
  const tally = new Tally();
  for (const { commit, score } of similar) {
    const files = commit.touched
      .flatMap((path) => index.byPath.get(path) ?? [])
      .filter(({ role }) => role === "source");
    const why = `changed by commit ${commit.hash.slice(0, 10)}, whose message resembles the report`;
    for (const file of files) tally.add(file, score ** 2 / files.length, why);
  }
  return tally.findings();
};
