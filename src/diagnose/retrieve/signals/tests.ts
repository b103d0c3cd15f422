import { moduleName } from "../../../languages/module-name.ts";
import { scoreDocuments } from "../search.ts";
import { type Signal, Tally } from "./signal.ts";

const MAX_TESTS = 5;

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
