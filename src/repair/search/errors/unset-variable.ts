import { escapeRegExp } from "../../../core/text.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { ancestorsOf, field } from "../../../syntax/tree.ts";
import { between, type Edit, insert, replace, together } from "../edit.ts";
import { isUseOf, wholeWord } from "../syntax/names.ts";
import { enclosing, isField, isStatement, memberOf, statementOf } from "../syntax/parts.ts";
import { is } from "../syntax/roles.ts";
import { isBinding } from "../syntax/scope.ts";
import type { Source } from "../syntax/source.ts";
import { addAfter, addBefore, linesOf, removeStatement, terminated } from "../syntax/statements.ts";
import { type Remedy, UNKNOWN_MEMBER, UNKNOWN_NAME, UNSET_LOCAL } from "./remedy.ts";

const UNREAD_COST = 3;

export const missingInitialisation: Remedy = {
  slip: "a variable that is used before it is set",
  errors: [...UNKNOWN_NAME, ...UNSET_LOCAL],
  *edits({ source, subject, nodes }) {
    const use = nodes.find((node) => is(node, "name") && node.text === subject);
    if (!use || isField(use, "function")) return;
    const scope = source.scopeOf(use);
    const keyword = source.isPython ? "" : "let ";
    // A variable that is only ever added to would swallow what was meant for another.
    const isRead = (scope.unit.text.match(wholeWord(subject))?.length ?? 0) > 1;
    const statements = [use, ...ancestorsOf(use)].filter(
      (node) => isStatement(node) && node.startIndex >= scope.unit.startIndex && node.id !== scope.unit.id,
    );
    // Just outside the outermost loop is the usual place, and each level further in is rarer.
    for (const [depth, statement] of statements.toReversed().entries()) {
      for (const [value, cost] of isRead || !source.isScript ? startingValues(source, subject) : []) {
        yield* addBefore(
          source,
          statement,
          [terminated(source, `${keyword}${subject} = ${value}`)],
          cost + 0.8 * depth + (isRead ? 0 : UNREAD_COST),
        );
      }
    }
    if (isBinding(use) && !source.isPython) yield insert(use.startIndex, "let ", 0.5);
    const later = scope.nodes.find(
      (node) => node.text === subject && isBinding(node) && node.startIndex > use.startIndex,
    );
    const [outermost, setter] = [statements.at(-1), later && statementOf(later)];
    if (outermost && setter && setter.startIndex >= outermost.endIndex && !is(setter, "loop")) {
      yield together(
        source.text,
        [...addBefore(source, outermost, linesOf(source, setter), 0), removeStatement(source, setter, 0)],
        0.6,
      );
    }
  },
};

export const missingScope: Remedy = {
  slip: "a name that belongs to another scope",
  errors: [...UNKNOWN_NAME, ...UNSET_LOCAL],
  *edits({ source, subject, nodes, phrases }) {
    const use = nodes.find((node) => is(node, "name") && node.text === subject);
    if (!use) return;
    const scope = source.scopeOf(use);
    const owner = enclosing(use, "class");
    const name = escapeRegExp(subject);
    if (
      owner &&
      new RegExp(`${phrases.self}\\.${name}\\b|^\\s*(def |async |static )*${name} ?[(=]`, "m").test(owner.text)
    ) {
      const uses = scope.nodes.filter((node) => isUseOf(subject, node));
      const edit = together(
        source.text,
        uses.map((node) => insert(node.startIndex, `${phrases.self}.`, 0)),
        0.3,
      );
      yield { ...edit, slip: `a missing \`${phrases.self}.\`` };
    }
    const first = scope.firstStatement;
    for (let outer = scope.outer; outer && first && source.isPython; outer = outer.outer) {
      if (outer.binds(subject))
        yield* addBefore(source, first, [`${outer.outer ? "nonlocal" : "global"} ${subject}`], 0.3);
    }
  },
};

export const unsetAttribute: Remedy = {
  slip: "an attribute that is never set",
  errors: UNKNOWN_MEMBER.slice(0, 1),
  *edits({ source, subject }) {
    for (const unit of source.units().filter((node) => field(node, "name")?.text === "__init__")) {
      const scope = source.scopeOf(unit);
      const owner = enclosing(unit, "class");
      const local = scope.nodes.findLast(
        (node) => node.text === subject && isBinding(node) && is(node.parent, "assignment"),
      );
      const [first, last] = [scope.firstStatement, scope.body.at(-1)];
      if (local) yield { ...insert(local.startIndex, "self.", 0.3), slip: "a missing `self.`" };
      if (first && field(owner, "superclasses") && !unit.text.includes(".__init__("))
        yield* missingSuperCall(source, first, scope.parameters);
      if (!last || !owner?.text.includes(`self.${subject}`)) continue;
      const values: [string, number][] = scope.parameters.includes(subject)
        ? [[subject, 0.4]]
        : startingValues(source, `self.${subject}`);
      for (const [value, cost] of values) yield* addAfter(source, last, [`self.${subject} = ${value}`], cost + 0.3);
    }
  },
};

export const constantAssigned: Remedy = {
  slip: "an assignment to a constant",
  errors: [/^TypeError: Assignment to constant/],
  *edits({ source, nodes }) {
    const names = nodes.filter((node) => is(node, "name") && !memberOf(node.parent)).map((node) => node.text);
    for (const declaration of source.all("lexical_declaration", "for_in_statement")) {
      const keyword = declaration.children.find((child) => child.type === "const");
      const declared = keyword?.nextNamedSibling?.text.match(/[\w$]+/)?.[0] ?? "";
      if (keyword && names.includes(declared)) yield replace(between(keyword.startIndex, keyword.endIndex), "let", 0.3);
    }
  },
};

function* missingSuperCall(source: Source, first: Node, parameters: readonly string[]): Iterable<Edit> {
  for (let count = 0; count <= parameters.length; count++) {
    const call = `super().__init__(${parameters.slice(0, count).join(", ")})`;
    for (const edit of addBefore(source, first, [call], 0.6))
      yield { ...edit, slip: "a parent class that is never initialised" };
  }
}

/** Empty values, at a low cost where the way that `name` is used asks for one. */
function startingValues({ text, isPython, isScript }: Source, name: string): [string, number][] {
  const usedAs = (pattern: string): boolean => new RegExp(`(?<![\\w.])${escapeRegExp(name)}${pattern}`).test(text);
  const sums = usedAs(" ?([-+]=|\\+\\+|--)") || usedAs(` ?= ?${escapeRegExp(name)} ?[-+]`);
  const values: [string, boolean][] = [
    ["0", sums],
    ['""', sums],
    ["[]", usedAs("\\.(append|push|extend|insert)\\(")],
    ["{}", usedAs("\\[[^\\]]+\\] ?= ")],
    [isPython ? "set()" : "new Set()", usedAs("\\.add\\(")],
    ["1", usedAs(" ?\\*=")],
    ...(isPython ? ["None", "False", "True", "-1", 'float("inf")'] : ["null", "false", "true", "-1", "Infinity"]).map(
      (value): [string, boolean] => [value, false],
    ),
  ];
  // With nothing to check the result, a made-up value would only silence the error.
  return values.flatMap(([value, isAskedFor], rank): [string, number][] =>
    isAskedFor ? [[value, 1 + 0.1 * rank]] : isScript ? [] : [[value, 3.5 + 0.1 * rank]],
  );
}
