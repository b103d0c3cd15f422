import { moduleName } from "../../../languages/module-name.ts";
import { scoreDocuments, weightsAmong } from "../search.ts";
import { type Signal, Tally } from "./signal.ts";

const MAX_COMMITS = 20;
const MAX_TESTS = 5;

/** Earlier commits whose messages resemble the report changed the file. */
export const similarCommits: Signal = ({ index, query }) => {
  const scores = scoreDocuments(index.commits, index, weightsAmong(index.commits, index, query));
  const similar = index.commits
    .map((commit) => ({ commit, score: scores.get(commit.id) ?? 0 }))
    .filter(({ commit }) => commit.touched.length > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_COMMITS);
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

/** Tests use code as a report does, from outside. Those that resemble the report point at the file they are named for. */
export const similarTests: Signal = ({ index, weights }) => {
  const scores = scoreDocuments(index.files, index, weights);
  const similar = index.files
    .filter(({ role }) => role === "test")
    .map((test) => ({ test, score: scores.get(test.id) ?? 0 }))
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_TESTS);
  const tally = new Tally();
  const sources = index.files
    .filter(({ role }) => role === "source")
    .map((file) => ({ file, name: moduleName(file.path) }));
  for (const { test, score } of similar) {
    const subject = moduleName(test.path).replace(/^(unit)?tests?[_-]|[._-](tests?|spec)$|Tests?$/g, "");
    const named = sources.filter(({ name }) => name === subject || subject.endsWith(`_${name}`));
    for (const { file } of named)
      tally.add(file, score ** 3 / named.length, `its tests in ${test.path} resemble the report`);
  }
  return tally.findings((similar[0]?.score ?? 0) ** 3);
};
