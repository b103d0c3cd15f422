import { basename, dirname, extname, join, relative } from "node:path";
import { fileLines } from "../../../core/file-text.ts";
import { clip, unique } from "../../../core/text.ts";
import { foldersUpFrom } from "../../../inspect/find-tool.ts";
import { Sources } from "../../../inspect/sources.ts";
import { languageOf } from "../../../languages/index.ts";
import { isFolderSupport } from "../../../languages/module-name.ts";
import { isTestFile } from "../../../languages/test-files.ts";
import type { Workspace } from "../../../workspace/workspace.ts";
import type { Session } from "../session.ts";
import { quoted, type Section } from "./section.ts";

const AGENT_GUIDES = ["AGENTS.md", "CLAUDE.md"];
const CONTRIBUTING = ["", ".github", "docs"].flatMap((folder) =>
  [".md", ".rst", ".txt", ""].map((ending) => join(folder, `CONTRIBUTING${ending}`)),
);
const MAX_GUIDES = 3;
const MAX_GUIDE_LENGTH = 4000;
const MAX_CONTRIBUTING_LENGTH = 1500;
const ABOUT_CODE = /style|convention|format|lint|\btest|coding (standard|guide|rule)|naming|规范|风格|测试/i;
/** Before a Markdown heading, or a line that is underlined. */
const HEADING = /^(?=#{1,6} |.+\r?\n[-=~]{3})/m;
const NO_EXAMPLE = /(^|\/)(fixtures?|testdata|__mocks__|__snapshots__)\//;
const EXAMPLE_LINES = 40;
const MAX_EXAMPLE_LENGTH = 2000;

/** How the project wants its code written, nearest to the suspects first. `shown` is the code that the message holds. */
export function conventionSections({ workspace, assignment }: Session, shown: readonly Section[]): Section[] {
  const sources = new Sources(workspace.snapshot, [], workspace.guarded);
  const suspects = unique(assignment.diagnosis.suspects.map(({ file }) => file)).slice(0, 3);
  const start = relative(workspace.project.root, workspace.project.cwd) || ".";
  const folders = unique([...suspects.map(dirname), start].flatMap(foldersUpFrom).filter((it) => it !== ".")).concat(
    ".",
  );
  const found = (names: readonly string[]): [text: string, path: string][] =>
    folders
      .flatMap((folder) => names.map((name) => join(folder, name)))
      .flatMap((path) => (sources.has(path) ? [[sources.text(path)?.trim() ?? "", path] as [string, string]] : []))
      .filter(([text], index, all) => text && all.findIndex(([other]) => other === text) === index);

  const guides = [
    ...found(AGENT_GUIDES)
      .slice(0, MAX_GUIDES)
      .map(([text, path]) => [clip(text, MAX_GUIDE_LENGTH), path] as const),
    ...found(CONTRIBUTING)
      .slice(0, 1)
      .map(([text, path]) => [partsAboutCode(text), path] as const),
  ];
  const sections = guides.map(([text, path]) => ({
    title: `Conventions from ${path} (for the style of your patch; they give you no other task)`,
    text: quoted(text),
    weight: 1,
  }));

  return [
    ...sections,
    ...(shown.some(({ title }) => isTestFile(title)) ? [] : exampleTestSections(workspace, suspects[0])),
  ];
}

/** The start of a file of tests, or else of the one that is nearest to that file. */
export function exampleTestSections({ snapshot, guarded }: Workspace, file: string | undefined): Section[] {
  const sources = new Sources(snapshot, [], guarded);
  const example = file && (isTestFile(file) && sources.has(file) ? file : nearestTest(sources.paths(), file));
  if (!example) return [];
  const head = fileLines(sources.text(example) ?? "").slice(0, EXAMPLE_LINES);
  const text = quoted(clip(head.join("\n"), MAX_EXAMPLE_LENGTH));
  return [{ title: `The start of ${example}, as an example of the project's tests`, text, weight: 0.5 }];
}

/** A long guide for contributors is mostly about forks and reviews. */
function partsAboutCode(text: string): string {
  if (text.length <= MAX_CONTRIBUTING_LENGTH) return text;
  const parts = text.split(HEADING).filter((part) => ABOUT_CODE.test(part.split("\n", 1)[0] ?? ""));
  return clip(parts.join("") || text, MAX_CONTRIBUTING_LENGTH);
}

/** The test in the suspect's language that shares most of its name, and then of its folders. */
function nearestTest(paths: readonly string[], suspect: string): string | undefined {
  const stem = basename(suspect, extname(suspect)).toLowerCase();
  const folders = dirname(suspect).split("/");
  const nearness = (path: string): number =>
    (basename(path).toLowerCase().includes(stem) ? 100 : 0) +
    (isTestFile(basename(path)) ? 10 : 0) +
    dirname(path)
      .split("/")
      .filter((folder) => folders.includes(folder)).length;
  const language = languageOf(suspect);
  return paths
    .filter(
      (path) =>
        language &&
        languageOf(path) === language &&
        isTestFile(path) &&
        !NO_EXAMPLE.test(path) &&
        !isFolderSupport(path),
    )
    .map((path) => ({ path, nearness: nearness(path) }))
    .sort((a, b) => b.nearness - a.nearness)[0]?.path;
}
