import { groupBy } from "../../../core/group-by.ts";
import { onceEach } from "../../../core/once.ts";
import type { Mask } from "../../../core/secrets/index.ts";
import { unique } from "../../../core/text.ts";
import type { ChangedFile } from "../../../languages/changed-file.ts";
import { memberOf, subscriptOf } from "../../../syntax/calls.ts";
import { changedNodes } from "../../../syntax/changes.ts";
import { LITERALS, literalValue } from "../../../syntax/constants.ts";
import { binaryOf } from "../../../syntax/expressions.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { enclosing, is, within } from "../../../syntax/roles.ts";
import type { WatchedFile } from "../watched.ts";
import { QUOTED } from "./examples.ts";
import { type NamedParameter, signatureOf } from "./signatures.ts";
import { numberTerm, type Term, textTerm } from "./terms.ts";

const MAX_WORDS = 60;
const MAX_SAMPLES = 200;
const MAX_TEXT_LENGTH = 30;
const MAX_READ_FILES = 6;
export const OPTIONS = /(opt(ion)?s?|config\w*|settings|kwargs|params)$/i;
/** `unit: "KB"`, `unit = "KB"`, `unit == "KB"` and `options.unit || "KB"`. */
const NAMED_VALUE = RegExp(
  `(?<![\\w$])([a-z_$][\\w$]{0,40})["'\\])]{0,2} ?(?::|[!=]={0,2}|\\|\\||\\?\\?) ?(${QUOTED.source}|-?\\d+(?:\\.\\d+)?\\b|true\\b|false\\b)`,
  "gi",
);

/** What the code and the docs say about inputs. A patch goes wrong near the values that it names, and under options. */
export class Vocabulary {
  /** The literals of the diff, several times over, and those of the changed functions. */
  readonly texts: string[];
  readonly numbers: number[];
  /** Short texts of the docs. */
  readonly samples: string[];
  /** The keys that the code knows. Under any other, a caller is free to put anything. */
  readonly fields: ReadonlySet<string>;
  /** What is read from an object of options, with those of the changed functions several times over. */
  readonly options: string[];
  private readonly sources: string[];
  private readonly families: ReadonlyMap<string, { words: string[] }[]>;
  private readonly values: ReadonlyMap<string | undefined, RegExpExecArray[]>;
  private readonly definitions: ReadonlyMap<string, WatchedFile["functions"]>;

  constructor(
    edits: readonly ChangedFile[],
    watched: readonly WatchedFile[],
    pages: readonly string[],
    private readonly mask: Mask,
  ) {
    const versions = edits.flatMap(({ before, after }) => [after, before]);
    const functions = versions.flatMap((version) => changedNodes(version, "function"));
    const valuesIn = (literals: Node[]) =>
      unique(literals.flatMap(valuesOf))
        .filter((value) => this.isUsable(String(value)))
        .slice(0, MAX_WORDS);
    const ofDiff = valuesIn(versions.flatMap((version) => changedNodes(version, ...LITERALS)));
    const values = [...ofDiff, ...ofDiff, ...valuesIn(functions.flatMap((node) => within(node, ...LITERALS)))];
    this.texts = values.filter((value) => typeof value === "string");
    this.numbers = values.filter((value): value is number => Number.isFinite(value));
    const quoted = RegExp(`\`[^\`\\n]+\`|(?<=[(,=] ?)(${QUOTED.source})`, "g");
    this.samples = unique(pages.flatMap((page) => page.match(quoted) ?? []).map((text) => text.slice(1, -1)))
      .filter((text) => text.length <= MAX_TEXT_LENGTH)
      .slice(0, MAX_SAMPLES)
      .filter((text) => this.isUsable(text));

    const files = watched.slice(0, MAX_READ_FILES).map(({ file }) => file);
    const reads = files.map(({ root }) => readsIn(root));
    const optionsAmong = (all: Read[]): string[] =>
      unique(all.filter((it) => OPTIONS.test(it.from)).map((it) => it.key));
    const near = optionsAmong(functions.flatMap(readsIn));
    this.fields = new Set(reads.flat().map(({ key }) => key));
    this.options = [...near, ...near, ...optionsAmong(reads.flat())];
    const families = [
      ...reads.flatMap((all) =>
        [...groupBy(all, ({ from }) => from).values()].map((it) => it.map(({ key }) => `.${key}`)),
      ),
      ...files.flatMap(({ root }) => alternativesIn(root)),
    ].map((words) => unique(words).slice(0, MAX_WORDS));
    const members = families.flatMap((words) => words.map((word) => ({ word: word.toLowerCase(), words })));
    this.families = groupBy(members, ({ word }) => word);
    this.sources = files.map(({ text }) => text);
    this.values = groupBy(
      [...this.sources, ...pages].flatMap((text) => [...text.matchAll(NAMED_VALUE)]),
      ([, name]) => name,
    );
    this.definitions = groupBy(
      watched.flatMap((it) => it.functions),
      ({ label }) => label.replace(/\.(__init__|constructor)$/, "").replace(/.*\./, ""),
    );
  }

  /** The words that the code has beside this one: in a table, a `switch`, a pattern, or comparisons of one variable. */
  readonly alternativesTo = onceEach((word: string): string[] =>
    (this.families.get(word.toLowerCase()) ?? [])
      .flatMap(({ words }) => words)
      .slice(0, MAX_SAMPLES)
      .filter((it) => it !== word && this.isUsable(it)),
  );

  /** The keys that the code reads from an object from which it reads this one. */
  keysBeside(key: string): string[] {
    return this.alternativesTo(`.${key}`).map((word) => word.slice(1));
  }

  /** The values that the code or the docs give to this name, or compare it with. A flag is `true`, however it is spelled. */
  readonly valuesNamed = onceEach((name: string): (Term | true)[] => {
    return (this.values.get(name) ?? []).slice(0, MAX_WORDS).flatMap(([whole, , value = ""]): (Term | true)[] => {
      if (/^[tf]/i.test(value)) return [true];
      if (!/^["']/.test(value)) return [numberTerm(Number(value))];
      return value.includes("\\") || !this.isOpen(whole) ? [] : [textTerm(value.slice(1, -1))];
    });
  });

  readonly parametersOf = onceEach((label: string): NamedParameter[] => {
    const all = this.definitions.get(label.replace(/.*\./, "")) ?? [];
    const definition = all.find((it) => it.label === label) ?? all[0];
    return definition ? signatureOf(definition.node) : [];
  });

  /** Whether a string of the source starts with these words. */
  readonly startsAText = onceEach((words: string): boolean =>
    this.sources.some((source) => [..."\"'`"].some((quote) => source.includes(quote + words))),
  );

  /** A secret with one letter changed would no longer be masked. */
  private readonly isOpen = onceEach((text: string): boolean => this.mask(text) === text);

  private isUsable(text: string): boolean {
    return text.length > 0 && text.length <= MAX_TEXT_LENGTH && this.isOpen(text);
  }
}

type Read = { from: string; key: string };

/** `options.size`, `options["size"]`, `options.get("size")` and `const { size } = options`. */
function readsIn(root: Node): Read[] {
  return within(root, "member", "subscript", "shorthand").flatMap((node) => {
    if (is(node, "shorthand")) {
      const from = is(node.parent, "pattern") && binaryOf(enclosing(node, "declaration"))?.right.text;
      return from ? { from, key: node.text } : [];
    }
    const [member, subscript] = [memberOf(node), subscriptOf(node)];
    const isCalled = is(node.parent, "call") && node.parent?.startIndex === node.startIndex;
    const index =
      isCalled && /^(get|pop)$/.test(member?.name.text ?? "")
        ? node.nextNamedSibling?.firstNamedChild
        : subscript?.index;
    const key = index && is(index, "string") ? String(literalValue(index)) : !isCalled && member?.name.text;
    return key && key !== "length" ? { from: (member ?? subscript)?.object.text ?? "", key } : [];
  });
}

function alternativesIn(root: Node): string[][] {
  const literals = within(root, "string", "regex").filter(({ startIndex, endIndex }) => endIndex - startIndex < 500);
  const patterns = literals
    .filter(({ text }) => /\w[?)]?\|\w/.test(text))
    .map(({ text }) => text.match(/(?<![\\\w])[a-z]+/gi) ?? []);
  const keys = within(root, "pair").flatMap(({ firstNamedChild: key }) => (is(key, "propertyName") && key ? key : []));
  const groups = groupBy([...literals.filter(({ text }) => text.length <= MAX_TEXT_LENGTH), ...keys], (literal) => {
    const { parent } = literal;
    if (is(parent, "binary")) return parent?.firstNamedChild?.text;
    if (is(parent, "pair")) return `${parent?.parent?.id} ${parent?.startIndex === literal.startIndex}`;
    return is(parent, "list") ? parent?.id : is(parent, "case") ? enclosing(literal, "switch")?.id : undefined;
  });
  groups.delete(undefined);
  const wordOf = (node: Node): string => (is(node, "propertyName") ? node.text : String(literalValue(node)));
  return [...patterns, ...[...groups.values()].map((nodes) => nodes.map(wordOf))];
}

/** A pattern is no input, but the characters that it looks for are parts of one. */
function valuesOf(literal: Node): (string | number)[] {
  const value = literalValue(literal);
  if (typeof value === "number") return [value];
  const isPattern = is(literal, "regex") || /\\[^nt]|\[.*\]/.test(literal.text);
  return isPattern ? (value.match(/[^\p{L}\d]|\p{L}{3,}/gu) ?? []) : [value];
}
