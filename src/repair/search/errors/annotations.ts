import { ancestorsOf, lineOf } from "../../../syntax/tree.ts";
import { between, replace } from "../edit.ts";
import { nearest } from "./nearest.ts";
import { type Remedy, UNKNOWN_NAME } from "./remedy.ts";

const TYPES = "List Dict Set Tuple Optional list dict set tuple str int float bool None".split(" ");
const FOREIGN_TYPES: [RegExp, string][] = [
  [/list|array|vector/i, "list"],
  [/map|dict/i, "dict"],
  [/set/i, "set"],
  [/str|char/i, "str"],
  [/int|long/i, "int"],
  [/double|number/i, "float"],
  [/bool/i, "bool"],
  [/void|null/i, "None"],
];

/** Python evaluates an annotation when it defines the function. */
export const unknownType: Remedy = {
  slip: "an annotation that names no type",
  errors: UNKNOWN_NAME,
  *edits({ source, subject, line }) {
    for (const use of source.all("identifier").filter((node) => node.text === subject && lineOf(node) === line)) {
      const annotation = ancestorsOf(use).findLast((node) => node.type === "type");
      if (!annotation) continue;
      const foreign = FOREIGN_TYPES.find(([pattern]) => pattern.test(subject))?.[1];
      // A class that is defined further on, or is the one being defined, can be named in quotes.
      if (source.text.includes(`class ${subject}`)) yield replace(annotation, JSON.stringify(annotation.text), 0.4);
      for (const { name, cost } of nearest(subject, TYPES)) yield replace(use, name, cost + 0.4);
      if (foreign) yield replace(use, foreign, 1.2);
      yield replace(
        between(annotation.previousSibling?.previousSibling?.endIndex ?? annotation.startIndex, annotation.endIndex),
        "",
        3,
      );
    }
  },
};
