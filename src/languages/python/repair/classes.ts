import { type Edit, insert, replace } from "../../../syntax/edit.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { functionsNamed } from "../../../syntax/names.ts";
import { enclosing, is } from "../../../syntax/roles.ts";
import { isBinding, RECEIVER } from "../../../syntax/scope.ts";
import { addAfter, addBefore, removeItem } from "../../../syntax/statement-edits.ts";
import { field, partsOf } from "../../../syntax/tree.ts";
import type { CrashSite, Remedy } from "../../facts/repair.ts";
import { startingValues } from "../../repair-helpers.ts";

const CONSTRUCTOR = /^_*(init|int|innit|inti|constructor)_*$/i;

export const CLASS_REMEDIES: readonly Remedy[] = [
  {
    mistake: "a misspelt constructor",
    errors: [/^TypeError: \w+\(\) takes no arguments/, "unknownMember"],
    edits: ({ source }) =>
      source
        .all("function")
        .flatMap((node) => field(node, "name") ?? [])
        .flatMap((name) => (CONSTRUCTOR.test(name.text) ? replace(name, "__init__", 0.4) : [])),
  },
  {
    mistake: "a wrong number of arguments",
    errors: ["tooFewArguments", "tooManyArguments", /^NameError: name '(self)'/],
    edits: ({ source, subject, nodes }) =>
      (subject === "self"
        ? nodes.slice(0, 1).map((node) => source.scopeOf(node).unit)
        : functionsNamed(source, subject)
      ).flatMap(withSelf),
  },
  {
    mistake: "an attribute that is never set",
    errors: ["unknownMember"],
    edits: (site) => functionsNamed(site.source, "__init__").flatMap((unit) => [...setInConstructor(unit, site)]),
  },
];

function withSelf(definition: Node): Edit[] {
  const parameters = field(definition, "parameters");
  const [first] = partsOf(parameters);
  if (!is(enclosing(definition, "class", "function"), "class"))
    return first?.text === "self" ? [removeItem(first, 0.5)] : [];
  if (!parameters || RECEIVER.test(first?.text ?? "")) return [];
  return [{ ...insert(parameters.startIndex + 1, first ? "self, " : "self", 0.3), mistake: "a method without `self`" }];
}

function* setInConstructor(unit: Node, { source, subject, facts }: CrashSite): Iterable<Edit> {
  const { nodes, parameters, firstStatement: first, body } = source.scopeOf(unit);
  const [owner, last, attribute] = [enclosing(unit, "class"), body.at(-1), `self.${subject}`];
  const local = nodes.findLast((node) => node.text === subject && isBinding(node) && is(node.parent, "assignment"));
  if (local) yield { ...insert(local.startIndex, "self.", 0.3), mistake: "a missing `self.`" };
  if (first && field(owner, "superclasses") && !unit.text.includes(".__init__(")) {
    for (let count = 0; count <= parameters.length; count++) {
      for (const edit of addBefore(source, first, [`super().__init__(${parameters.slice(0, count).join(", ")})`], 0.6))
        yield { ...edit, mistake: "a parent class that is never initialised" };
    }
  }
  if (!last || !owner?.text.includes(attribute)) return;
  const values = parameters.includes(subject)
    ? [[subject, 0.4] as const]
    : startingValues(source, facts.phrases, attribute);
  for (const [value, cost] of values) yield* addAfter(source, last, [`${attribute} = ${value}`], cost + 0.3);
}
