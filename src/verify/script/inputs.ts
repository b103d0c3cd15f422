import type { Node } from "../../syntax/grammar.ts";
import { ancestorsOf, tokensOf } from "../../syntax/tree.ts";
import { type Driver, type Step, wordsIn } from "./driver.ts";

/** One token of the code that makes up a call's input. */
export type Atom = { text: string; isValue: boolean; isBound: boolean };

const EMPTY = "∅";
const NEUTRAL =
  /^([()[\]{},;:.=]|const|let|var|await|str|int|float|list|tuple|String|Number|parseInt|parseFloat|toString)$/;
const LITERAL = /string|number|integer|float|_literal$|^(true|false|none|null|nil)$/;
const COLLECTION = /^(list|tuple|set|dictionary|array|object|literal_value|array_initializer)$/;
const MAKES_EMPTY = /^(new )?(\w+\.)?(defaultdict\(\w*\)|(Counter|OrderedDict|deque|dict|list|set|tuple|Map|Set)\(\))$/;
const PLACEHOLDER = /%[-\d.]{0,6}[a-zA-Z]|\$?\{[\w.:!()[\] +*/-]{0,60}\}|\\[nt]|^[a-z]{1,2}(?=["'])/g;

/** The steps that give values to the names in `tokens`, and to the names in those, that can run before `place`. */
export function definersOf(tokens: readonly Node[], place: Node, driver: Driver): Step[] {
  const placeScope = driver.functionsAround(place)[0]?.id;
  const candidates = driver.steps.filter(
    (step) =>
      step.defines.length > 0 &&
      (step.node.startIndex < place.startIndex || step.scope !== placeScope) &&
      !step.tokens.some((token) => token.id === tokens[0]?.id),
  );
  const names = new Set(namesIn(tokens));
  const found = new Set<Step>();
  for (const name of names) {
    for (const step of candidates.filter((candidate) => candidate.defines.includes(name))) {
      found.add(step);
      for (const used of namesIn(step.tokens)) names.add(used);
    }
  }
  return [...found];
}

/**
 * What `tokens` come to once variables are traced to their definitions. Two spellings of one input give the same atoms:
 * with or without a variable in between, a keyword or a conversion of type.
 */
export function inputOf(tokens: readonly Node[], place: Node, driver: Driver): Atom[] {
  // A callback's input comes from the call that it is given to, as in `rows.forEach((row) => …)`.
  const feeders = driver
    .functionsAround(place)
    .flatMap((scope) => scope.parent?.parent?.childForFieldName("function") ?? []);
  const sources = [...tokens, ...feeders.flatMap(tokensOf)];
  const definers = definersOf(sources, place, driver);
  const variables = new Set(definers.flatMap((step) => step.defines));
  return atomsOf([...sources, ...definers.flatMap((step) => step.tokens)]).filter(
    ({ text, isValue }) => isValue || !variables.has(text),
  );
}

export function atomsOf(tokens: readonly Node[]): Atom[] {
  return tokens.flatMap((token): Atom[] => {
    const { text, parent, type } = token;
    const isBound = isInBound(token);
    if (opensEmpty(token)) return [{ text: EMPTY, isValue: true, isBound: false }];
    if (parent?.type === "keyword_argument" && parent.firstChild?.id === token.id) return [];
    if (parent?.type === "pair" && type === "property_identifier") return [{ text, isValue: true, isBound }];
    if (!LITERAL.test(type) || !token.isNamed) return NEUTRAL.test(text) ? [] : [{ text, isValue: false, isBound }];
    const words = type.includes("string") ? wordsIn(text.replace(PLACEHOLDER, " ")) : wordsIn(text);
    return (/^(""|'')$/.test(text) ? [EMPTY] : words).map((word) => ({ text: word, isValue: true, isBound }));
  });
}

/** Whether this bracket opens a collection with nothing in it, or the arguments of a call that makes one. */
function opensEmpty({ text, parent }: Node): boolean {
  if (!parent || !/^[[{(]$/.test(text)) return false;
  return COLLECTION.test(parent.type) ? parent.namedChildCount === 0 : MAKES_EMPTY.test(parent.parent?.text ?? "");
}

/** Whether a value stands for nothing, as a variable's first value often does. */
export function isBlank({ text }: Atom): boolean {
  return [EMPTY, "0", "None", "null", "nil"].includes(text);
}

/** The atoms of `some` that `others` lacks, each counted as often as it occurs. */
export function lacking(
  some: readonly Atom[],
  others: readonly Atom[],
  keyOf = (atom: Atom): string => atom.text,
): Atom[] {
  const left = others.map(keyOf);
  return some.filter((atom) => {
    const index = left.indexOf(keyOf(atom));
    return index === -1 || left.splice(index, 1).length === 0;
  });
}

/** Also those inside a string, which may be a template. */
function namesIn(tokens: readonly Node[]): string[] {
  return tokens.flatMap(({ type, text }) =>
    (type.includes("string") ? (text.match(/\{[^{}]*\}|\$\w+/g) ?? []) : [text]).flatMap(wordsIn),
  );
}

/** Whether a token is part of an index, or of the limits of a counting loop. */
function isInBound(token: Node): boolean {
  for (const outer of ancestorsOf(token)) {
    if (COLLECTION.test(outer.type) || /block|^(module|program)$/.test(outer.type)) return false;
    const isIndex =
      /^(subscript|index_|array_access|slice)/.test(outer.type) &&
      token.startIndex >= (outer.firstChild?.endIndex ?? 0);
    const isCounting =
      outer.type === "for_clause" || (outer.type === "for_statement" && !outer.childForFieldName("right"));
    const isOfLength = /binary|comparison/.test(outer.type) && /\b(len|length|size)\b/.test(outer.text);
    if (isIndex || isCounting || isOfLength || outer.text.startsWith("range(")) return true;
  }
  return false;
}
