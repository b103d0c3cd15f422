import type { Node } from "../../../syntax/grammar.ts";
import { type Edit, replace } from "../edit.ts";
import {
  type Binary,
  binaryOf,
  calledName,
  isField,
  memberOf,
  operand,
  operatorOf,
  subscriptOf,
} from "../syntax/parts.ts";
import { is } from "../syntax/roles.ts";
import { nearest } from "./nearest.ts";
import { culprits, type Remedy } from "./remedy.ts";

export const missingKey: Remedy = {
  slip: "a key that is not there",
  errors: [/^KeyError: '?(?<subject>[^']*)/],
  *edits(scene) {
    const { source, subject, crash } = scene;
    const written = source
      .all("string")
      .filter((node) => isField(node, "key"))
      .map((node) => node.text.slice(1, -1));
    const keys = [...crash.names, ...written];
    for (const literal of scene.nodes.filter((node) => is(node, "string") && node.text.slice(1, -1) === subject)) {
      for (const { name, cost, isCertain } of nearest(subject, keys)) {
        yield {
          ...replace(
            literal,
            literal.text.replace(subject, () => name),
            cost,
          ),
          slip: "a misspelt key",
          isCertain,
        };
      }
    }
    for (const node of culprits(scene, (candidate) => is(candidate, "subscript"))) {
      const { object, index } = subscriptOf(node) ?? { object: node, index: node };
      if (keys.includes(subject) && !is(index, "string"))
        yield { ...replace(index, `str(${index.text})`, 1), slip: "a missing conversion" };
      if (keys.includes(subject.toLowerCase()) && is(index, "name")) yield replace(index, `${index.text}.lower()`, 1.2);
      yield* withDefault(node, object.text, index.text);
    }
  },
};

function* withDefault(node: Node, table: string, key: string): Iterable<Edit> {
  const { parent } = node;
  const update = parent?.type === "augmented_assignment" && isField(node, "left") ? binaryOf(parent) : null;
  if (parent && update) {
    yield replace(parent, `${node.text} = ${updatedFromNothing(table, key, update)}`, 1.5);
  } else if (memberOf(parent) && /^(append|extend|add)$/.test(calledName(parent?.parent))) {
    yield replace(node, `${table}.setdefault(${key}, ${calledName(parent?.parent) === "add" ? "set()" : "[]"})`, 1.5);
  } else if (parent?.type === "delete_statement") {
    yield {
      ...replace(parent, `${table}.pop(${key}, None)`, 4),
      assumes: `It assumes that \`${key}\` may be missing from \`${table}\`.`,
    };
  } else if (!isField(node, "left") || is(parent, "binary")) {
    for (const [rank, value] of ["None", "0", '""', "[]", "False"].entries()) {
      const edit = replace(node, `${table}.get(${value === "None" ? key : `${key}, ${value}`})`, 4 + 0.05 * rank);
      yield { ...edit, assumes: `It assumes that \`${node.text}\` should count as ${value} when the key is missing.` };
    }
  }
}

/** `table[key] -= a + b` written out, starting from the value that leaves the first update as it is. */
function updatedFromNothing(table: string, key: string, { operator, right }: Binary): string {
  const sign = operator.type.slice(0, -1);
  const term = sign === "+" && /^[-+*/]$/.test(operatorOf(right)) ? right.text : operand(right);
  return `${table}.get(${key}, ${sign === "*" ? 1 : 0}) ${sign} ${term}`;
}
