import { type NearName, nearest } from "../../../core/nearest.ts";
import { calledName, memberOf, subscriptOf } from "../../../syntax/calls.ts";
import { between, type Edit, insert, replace } from "../../../syntax/edit.ts";
import { mentionsOn } from "../../../syntax/names.ts";
import { rewriteLine } from "../../../syntax/rewrite.ts";
import { is } from "../../../syntax/roles.ts";
import { field, isField, partsOf } from "../../../syntax/tree.ts";
import { isAccessed } from "../../../syntax/values.ts";
import type { CrashSite, Remedy } from "../../facts/repair.ts";
import { mayBeNull, remedyOf } from "../../repair-helpers.ts";

export const JAVASCRIPT_REMEDIES: readonly Remedy[] = [
  {
    mistake: "a name declared twice",
    errors: [/^SyntaxError: Identifier '[^']+' has already been declared/],
    edits: ({ source, line, facts }) => rewriteLine(source, line, facts.phrases, [["let|const $x", { $x: 0.5 }]]),
  },
  remedyOf("another language's name", "unknownName", [
    ["$subject.$f", { $f: 1 }, { where: { subject: /^(math|Integer|Arrays|Collections)$/ } }],
    ["System.out.print|println", { "console.log": 0.5 }],
    ["$subject($x)", { "$x.length": 0.3 }, { where: { subject: /^len$/ }, mistake: "another language's habit" }],
    ["$subject >|>= $x", { "$subject => $x": 1 }, { mistake: "a mistyped arrow" }],
  ]),
  {
    mistake: "an assignment to a constant",
    errors: [/^TypeError: Assignment to constant/],
    *edits({ source, nodes }) {
      const names = nodes.filter((node) => is(node, "name") && !memberOf(node.parent)).map((node) => node.text);
      for (const keyword of source.root.descendantsOfType("const"))
        if (names.includes(keyword.nextNamedSibling?.text.match(/[\w$]+/)?.[0] ?? ""))
          yield replace(keyword, "let", 0.3);
    },
  },
  {
    mistake: "a missing `new`",
    errors: [/^TypeError: .{0,200}(without|requires) 'new'/],
    edits: ({ source, line }) =>
      (line === 0 ? [] : source.all("call"))
        .filter(
          (call) =>
            call.type === "call_expression" &&
            /^(?!(String|Number|Boolean|Array|Symbol|BigInt)$)[A-Z]/.test(calledName(call)),
        )
        .map((call) => insert(call.startIndex, "new ", 0.3)),
  },
  { mistake: "a missing conversion", errors: ["unknownMember"], edits: converted },
  { mistake: "a misspelt property", errors: ["nullValue"], edits: respeltProperty },
  { mistake: "a missing check for a value that is not there", errors: ["nullValue"], edits: optionalChain },
  remedyOf("a missing check for an empty collection", "emptyCollection", [
    ["$xs.reduce($f)", { "$xs.reduce($f, 0)": 3.5 }, { assumes: "It assumes that an empty array should reduce to 0." }],
  ]),
  {
    mistake: "a missing export",
    errors: ["unknownMember", /^SyntaxError: .{1,300} an export named '([\w$]+)'/],
    edits: exported,
  },
  {
    mistake: "a misspelt import",
    errors: ["unknownImport"],
    edits: ({ source, subject, line }) =>
      mentionsOn(source, subject, line)
        .slice(-1)
        .map(({ startIndex }) => insert(startIndex, "./", 1)),
  },
];

/** The method is a string's or a number's, and the value is not one yet. */
function* converted({ nodes, subject }: CrashSite): Iterable<Edit> {
  const types = [String, Number].filter(
    (type) => Object.hasOwn(type.prototype, subject) && !(subject in Array.prototype),
  );
  for (const { object, name } of nodes.flatMap((node) => memberOf(node) ?? []))
    if (name.text === subject) yield* types.map((type) => replace(object, `${type.name}(${object.text})`, 2));
}

/** A misspelt property or key gives `undefined`, and fails only at the next step. */
function* respeltProperty({ source, nodes, crash }: CrashSite): Iterable<Edit> {
  const written = source
    .all("propertyName", "shorthand")
    .filter((node) => !isField(node, "property") || isField(node.parent ?? node, "left"));
  const defined = [...crash.names, ...written.map((node) => node.text)];
  const meant = (typed: string, known: string[]): NearName[] => (defined.includes(typed) ? [] : nearest(typed, known));
  for (const origin of nodes.map((node) => source.originOf(node))) {
    const [word, key] = [memberOf(origin)?.name, subscriptOf(origin)?.index];
    if (word) yield* meant(word.text, [...defined, "length"]).map(({ name, cost }) => replace(word, name, cost));
    if (!key || !is(key, "string")) continue;
    for (const { name, cost } of meant(key.text.slice(1, -1), defined))
      yield { ...replace(between(key.startIndex + 1, key.endIndex - 1), name, cost), mistake: "a misspelt key" };
  }
}

function optionalChain(site: CrashSite): Edit[] {
  return mayBeNull(site)
    .filter(isAccessed)
    .map(({ text, endIndex, parent }) => ({
      ...insert(endIndex, is(parent, "member") ? "?" : "?.", 4.15),
      assumes: `It assumes that \`${parent?.text}\` may be undefined when \`${text}\` is null or undefined.`,
    }));
}

function* exported({ source, subject }: CrashSite): Iterable<Edit> {
  const definition = partsOf(source.root).find(
    (node) => (field(node, "name") ?? field(node.firstNamedChild, "name"))?.text === subject,
  );
  if (!definition) return;
  if (/^export\b/m.test(source.text)) yield insert(definition.startIndex, "export ", 0.5);
  for (const object of source.all("mapping")) {
    const isExports = memberOf(field(object.parent, "left"))?.name.text === "exports";
    const last = partsOf(object).at(-1);
    if (isExports && last) yield insert(last.endIndex, `, ${subject}`, 0.5);
  }
}
