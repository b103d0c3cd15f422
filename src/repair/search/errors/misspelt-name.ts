import type { Node } from "../../../syntax/grammar.ts";
import { between, type Edit, replace, together } from "../edit.ts";
import { definedNames, isUseOf } from "../syntax/names.ts";
import { callOf, isField, operand, statementOf } from "../syntax/parts.ts";
import type { Phrases } from "../syntax/phrases.ts";
import { nearest } from "./nearest.ts";
import { type Remedy, UNKNOWN_NAME, UNSET_LOCAL } from "./remedy.ts";

export const PYTHON_BUILTINS =
  "print len range input int float str list dict set tuple sum min max abs round sorted reversed enumerate zip map filter open isinstance any all True False None self".split(
    " ",
  );
const JAVASCRIPT_BUILTINS =
  "console require module exports process Math JSON Object Array String Number Promise Map Set Date Error parseInt parseFloat setTimeout undefined true false null this".split(
    " ",
  );

/** Names from other languages, and what they are called here. */
const FOREIGN: Record<string, Record<string, string>> = {
  python: {
    true: "True",
    false: "False",
    null: "None",
    nil: "None",
    undefined: "None",
    this: "self",
    xrange: "range",
    raw_input: "input",
    unicode: "str",
    basestring: "str",
    long: "int",
    length: "len",
    size: "len",
    String: "str",
    parseInt: "int",
    println: "print",
    printf: "print",
    Infinity: 'float("inf")',
  },
  javascript: {
    True: "true",
    False: "false",
    None: "null",
    nil: "null",
    self: "this",
    print: "console.log",
    str: "String",
    int: "parseInt",
    float: "parseFloat",
    abs: "Math.abs",
    max: "Math.max",
    min: "Math.min",
    round: "Math.round",
    floor: "Math.floor",
    ceil: "Math.ceil",
    sqrt: "Math.sqrt",
    pow: "Math.pow",
  },
};

export const misspeltName: Remedy = {
  slip: "a misspelt name",
  errors: [...UNKNOWN_NAME, ...UNSET_LOCAL],
  *edits({ subject, source, phrases, nodes, crash }) {
    const use = nodes.find((node) => isUseOf(subject, node));
    if (!use) return;
    const scope = source.scopeOf(use);
    const uses = scope.binds(subject) ? [use] : scope.nodes.filter((node) => isUseOf(subject, node));
    const rename = (name: string, cost: number): Edit =>
      together(
        source.text,
        uses.map((node) => replace(node, name, 0)),
        cost,
      );

    const foreign = FOREIGN[phrases.language] ?? {};
    if (Object.hasOwn(foreign, subject))
      yield { ...rename(foreign[subject] ?? "", 0.2), slip: "another language's name", isCertain: true };
    yield* notANameAtAll(use, phrases);
    if (source.text[use.startIndex - 1] === ",")
      yield { ...replace(between(use.startIndex - 1, use.startIndex), ".", 1.2), slip: "a comma for a dot" };
    const variables = scope.variablesAt(use);
    const builtins = source.isPython ? PYTHON_BUILTINS : JAVASCRIPT_BUILTINS;
    for (const { name, cost, isCertain } of nearest(subject, [
      ...variables,
      ...definedNames(source),
      ...builtins,
      ...crash.names,
    ])) {
      yield { ...rename(name, cost), isCertain };
      // The slip may be in the one place that defines the name.
      const namesakes = source.all("identifier").filter((node) => node.text === name);
      if (namesakes.length === 1 && namesakes[0] && uses.length > 1) yield replace(namesakes[0], subject, cost - 0.1);
    }
    // With nothing to check the result, any name at all would pass.
    if (source.isScript) return;
    const others = isField(use, "function") ? definedNames(source) : variables;
    for (const name of others) yield { ...rename(name, scope.isUnread(name) ? 1.8 : 3), slip: "a wrong name" };
    if (uses.length > 1) for (const name of others) yield { ...replace(use, name, 4), slip: "a wrong name" };
  },
};

function* notANameAtAll(use: Node, phrases: Phrases): Iterable<Edit> {
  const call = isField(use, "function") ? use.parent : null;
  const [only] = callOf(call)?.args ?? [];
  if (call && only && use.text === "len")
    yield { ...replace(call, phrases.length(operand(only)), 0.3), slip: "another language's habit" };
  const sign = isField(use, "left") ? use.nextSibling : null;
  if (sign && phrases.language === "javascript" && /^>=?$/.test(sign.type))
    yield { ...replace(sign, "=>", 1), slip: "a mistyped arrow" };
  if (statementOf(use).startIndex !== use.startIndex) return;
  // Some misspelt keywords still parse, as `brake` and `retrun [a]` do.
  for (const { name, cost } of nearest(use.text, ["return", "break", "continue", "pass", "yield", "await"]))
    yield { ...replace(use, name, cost + 0.2), slip: "a misspelt keyword" };
}
