import { dirname, extname, relative } from "node:path";
import { escapeRegExp, unique } from "../../../core/text.ts";
import { languageOf } from "../../../languages/index.ts";
import { CUSTOMARY_ALIASES, STANDARD_NAMES } from "../../../languages/standard-names.ts";
import { isTestFile } from "../../../languages/test-files.ts";
import { field, partsOf } from "../../../syntax/tree.ts";
import { insert, replace, together } from "../edit.ts";
import { definedNames, mentionsOf, renameDefinition } from "../syntax/names.ts";
import { memberOf } from "../syntax/parts.ts";
import { addImport } from "../syntax/statements.ts";
import { nearest } from "./nearest.ts";
import { type Remedy, type Scene, UNKNOWN_MEMBER, UNKNOWN_NAME } from "./remedy.ts";

const MAX_FILES_READ = 500;

export const missingImport: Remedy = {
  slip: "a missing import",
  errors: UNKNOWN_NAME,
  *edits(scene) {
    const { source, subject, line, nodes } = scene;
    if (line === 0) return;
    for (const [module, names] of Object.entries(STANDARD_NAMES[scene.phrases.language] ?? {})) {
      // The module may be there already, and only its name left out.
      if (!names.split(" ").includes(subject) || module === subject || !definedNames(source).includes(module)) continue;
      for (const use of nodes.filter((node) => node.text === subject))
        yield { ...insert(use.startIndex, `${module}.`, 0.2), slip: "a missing module name" };
    }
    // `count` or `time` is as likely to be a variable that was never set.
    const isUsedAsImport =
      new RegExp(`\\b${escapeRegExp(subject)}[.([]|@${escapeRegExp(subject)}`).test(source.text) ||
      /^(pi|inf|ascii_\w+|[A-Z]\w+)$/.test(subject);
    const statements = unique([...importsFromProject(scene), ...importsFromLibrary(scene)]);
    for (const [rank, statement] of statements.entries()) {
      for (const edit of addImport(source, statement, (isUsedAsImport ? 0.3 : 2.5) + rank))
        yield { ...edit, isCertain: isUsedAsImport };
    }
  },
};

export const misspeltImport: Remedy = {
  slip: "a misspelt import",
  errors: [
    /^ModuleNotFoundError: No module named '(?:[\w.]+\.)?(?<subject>\w+)'/,
    /^ImportError: cannot import name '(?<subject>\w+)'/,
    /^Error: Cannot find (?:module|package) '(?:[^']*\/)?(?<subject>[^'/.]+)[^'/]*'/,
    /^SyntaxError: .{1,300} does not provide an export named '(?<subject>[\w$]+)'/,
  ],
  *edits({ source, subject, line: number, crash, snapshot, phrases }) {
    const standard = STANDARD_NAMES[phrases.language] ?? {};
    const stems = [...snapshot.files].map((file) =>
      file.slice(file.lastIndexOf("/") + 1, file.length - extname(file).length),
    );
    const line = source.lines[number - 1];
    if (!line) {
      for (const { name, cost } of nearest(subject, definedNames(source)))
        yield renameDefinition(source, name, subject, cost + 0.3);
      return;
    }
    const spans = mentionsOf(source, subject, line);
    const onLine = spans
      .filter(({ startIndex }) => line.startIndex <= startIndex && startIndex < line.endIndex)
      .slice(-1);
    for (const { name, cost, isCertain } of nearest(subject, [...crash.names, ...Object.keys(standard), ...stems])) {
      // A package that is merely not installed has many distant namesakes.
      if (cost > 1.7) continue;
      for (const [extra, places] of [spans, onLine].entries()) {
        yield {
          ...together(
            source.text,
            places.map((span) => replace(span, name, 0)),
            cost + extra,
          ),
          isCertain: isCertain && extra === 0,
        };
      }
    }
    const home = Object.keys(standard).find((module) => standard[module]?.split(" ").includes(subject));
    if (home && source.isPython) yield replace(line, line.text.replace(/from \S+/, `from ${home}`), 1);
    if (!source.isPython) for (const { startIndex } of onLine) yield insert(startIndex, "./", 1);
  },
};

export const missingExport: Remedy = {
  slip: "a missing export",
  errors: [...UNKNOWN_MEMBER, /^SyntaxError: .{1,300} does not provide an export named '(?<subject>[\w$]+)'/],
  *edits({ source, subject }) {
    if (source.isPython) return;
    const definition = partsOf(source.root).find(
      (node) => (field(node, "name") ?? field(node.firstNamedChild, "name"))?.text === subject,
    );
    if (!definition) return;
    if (/^export\b/m.test(source.text)) yield insert(definition.startIndex, "export ", 0.5);
    for (const object of source.all("object")) {
      const isExports = memberOf(field(object.parent, "left"))?.name.text === "exports";
      const last = partsOf(object).at(-1);
      if (isExports && last) yield insert(last.endIndex, `, ${subject}`, 0.5);
    }
  },
};

function importStatement({ source, subject }: Scene, module: string, isWhole: boolean): string {
  if (source.isPython) return isWhole ? `import ${module}` : `from ${module} import ${subject}`;
  const binding = isWhole ? subject : `{ ${subject} }`;
  const isModule = /^(import|export)\b/m.test(source.text) || /\.(mjs|m?ts|tsx)$/.test(source.path);
  const quote = /(require\(|from )'/.test(source.text) ? "'" : '"';
  return isModule
    ? `import ${binding} from ${quote}${module}${quote}`
    : `const ${binding} = require(${quote}${module}${quote})`;
}

function importsFromLibrary(scene: Scene): string[] {
  const { subject, source, phrases } = scene;
  const standard = STANDARD_NAMES[phrases.language] ?? {};
  const prefix = source.isPython ? "" : "node:";
  const homes = Object.keys(standard).filter((module) => standard[module]?.split(" ").includes(subject));
  const isCalled = source.text.includes(`${subject}(`) && !source.text.includes(`${subject}.`);
  return [
    ...(Object.hasOwn(standard, subject)
      ? [importStatement(scene, prefix + subject, !(isCalled && source.isPython))]
      : []),
    ...homes.map((module) => importStatement(scene, prefix + module, false)),
    ...(source.isPython && Object.hasOwn(CUSTOMARY_ALIASES, subject)
      ? [`import ${CUSTOMARY_ALIASES[subject]} as ${subject}`]
      : []),
  ];
}

/** From a file that defines the name or is called by it, or as another file imports it. */
function importsFromProject(scene: Scene): string[] {
  const { source, subject, snapshot } = scene;
  const name = escapeRegExp(subject);
  const defines = new RegExp(`^(export )?(async )?(def|class|function|const) ${name}\\b(?! = require)|^${name} =`, "m");
  const imports = new RegExp(`^import ([\\w.]+ as )?${name}$`, "m");
  const others = [...snapshot.files].filter(
    (file) => file !== source.path && languageOf(file) === languageOf(source.path) && !isTestFile(file),
  );
  return others.slice(0, MAX_FILES_READ).flatMap((file) => {
    const text = snapshot.text(file) ?? "";
    const route = relative(dirname(source.path), file);
    const dotted = (path: string): string => path.replace(/(\/__init__)?\.py$/, "").replaceAll("/", ".");
    const modules = source.isPython
      ? [dotted(file).replace(/^src\./, ""), ...(route.startsWith("..") ? [] : [`.${dotted(route)}`, dotted(route)])]
      : [route.startsWith(".") ? route : `./${route}`];
    if (defines.test(text)) return modules.map((module) => importStatement(scene, module, false));
    if (route === subject + extname(file))
      return importStatement(scene, source.isPython ? subject : `./${route}`, true);
    return (source.isPython && imports.exec(text)?.[0]) || [];
  });
}
