import { parse } from "node:path";
import { nearest } from "../../../core/nearest.ts";
import { escapeRegExp, unique } from "../../../core/text.ts";
import type { Remedy } from "../../../languages/facts/repair.ts";
import { languageOf } from "../../../languages/index.ts";
import { homesOf } from "../../../languages/repair-helpers.ts";
import { isTestFile } from "../../../languages/test-files.ts";
import { insert, replaceAll } from "../../../syntax/edit.ts";
import { definedNames, mentionsOf, mentionsOn, renameDefinition } from "../../../syntax/names.ts";
import { addImport } from "../../../syntax/statement-edits.ts";

const MAX_FILES_READ = 500;

export const missingImport: Remedy = {
  mistake: "a missing import",
  errors: ["unknownName"],
  *edits(site) {
    const { source, subject, line, nodes, facts, project } = site;
    if (line === 0) return;
    // The module may be there already, and only its name left out.
    for (const module of homesOf(subject, facts.standardNames)) {
      if (module === subject || !definedNames(source.root).includes(module)) continue;
      for (const use of nodes.filter((node) => node.text === subject))
        yield { ...insert(use.startIndex, `${module}.`, 0.2), mistake: "a missing module name" };
    }
    // `count` or `time` is as likely to be a variable that was never set.
    const isUsedAsImport =
      new RegExp(`\\b${escapeRegExp(subject)}[.([]|@${escapeRegExp(subject)}`).test(source.text) ||
      /^(pi|inf|ascii_\w+|[A-Z]\w+)$/.test(subject);
    const files = [...project.files]
      .filter((file) => file !== source.path && languageOf(file) === languageOf(source.path) && !isTestFile(file))
      .slice(0, MAX_FILES_READ)
      .map((file): [string, string] => [file, project.text(file) ?? ""]);
    for (const [rank, statement] of unique(facts.importsFor(site, files)).entries()) {
      for (const edit of addImport(source, statement, (isUsedAsImport ? 0.3 : 2.5) + rank))
        yield { ...edit, isCertain: isUsedAsImport };
    }
  },
};

export const misspeltImport: Remedy = {
  mistake: "a misspelt import",
  errors: ["unknownImport"],
  *edits({ source, subject, line, crash, project, facts }) {
    if (!source.lines[line - 1]) {
      for (const { name, cost } of nearest(subject, definedNames(source.root)))
        yield renameDefinition(source, name, subject, cost + 0.3);
      return;
    }
    const known = [
      ...crash.names,
      ...Object.keys(facts.standardNames),
      ...Array.from(project.files, (file) => parse(file).name),
    ];
    // A package that is merely not installed has many distant namesakes.
    for (const { name, cost, isCertain } of nearest(subject, known).filter((near) => near.cost <= 1.7)) {
      yield { ...replaceAll(source.text, mentionsOf(source, subject, source.lines[line - 1]), name, cost), isCertain };
      yield replaceAll(source.text, mentionsOn(source, subject, line).slice(-1), name, cost + 1);
    }
  },
};
