import { costOfGuessing, nearest } from "../../../core/nearest.ts";
import type { CrashSite, Remedy } from "../../../languages/facts/repair.ts";
import { memberOf } from "../../../syntax/calls.ts";
import { type Edit, replace, replaceAll } from "../../../syntax/edit.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { definedNames, renameDefinition } from "../../../syntax/names.ts";
import { type Rewrite, rewriteNode } from "../../../syntax/rewrite.ts";
import { field, isField } from "../../../syntax/tree.ts";
import { isValue } from "../../../syntax/values.ts";

const MAX_GUESSES = 60;

export const unknownMember: Remedy = {
  mistake: "a misspelt member",
  errors: ["unknownMember"],
  *edits(site) {
    const { source, subject, nodes, crash, facts } = site;
    const mentioned = (): string[] => source.all("propertyName", "shorthand", "name").map(({ text }) => text);
    const real = crash.names.length > 0 ? crash.names : [...mentioned(), ...(facts.builtinMembers?.() ?? [])];
    const names = real.filter((name) => !facts.obsoleteMembers?.test(name));
    const members = source.all("member");
    const uses = nodes.filter((node) => memberOf(node)?.name.text === subject);
    for (const use of uses) {
      const { object, name: word } = memberOf(use) ?? { object: use, name: use };
      const call = isField(use, "function") ? use.parent : null;
      // Where the error comes from a real object, every use of the word on that object is the same mistake.
      const alike = members.flatMap((node) => (node.text === use.text ? (memberOf(node)?.name ?? []) : []));
      for (const { name, cost, isCertain } of nearest(subject, names))
        yield { ...replaceAll(source.text, alike, name, cost), isCertain };
      for (const edit of [word, use, call].flatMap((node) =>
        node ? rewriteNode(source, node, facts.foreignMembers) : [],
      ))
        yield { ...edit, mistake: "another language's habit" };
      if (object.text === facts.phrases.self && source.scopeOf(use).variablesAt(use).includes(subject))
        yield { ...replace(use, subject, 0.5), mistake: `a surplus \`${object.text}.\`` };
      if (call) yield* [...rewriteNode(source, call, ELSEWHERE), ...guessedCallees(site, call, use, word)];
    }
    const assigned = members.flatMap((node) => (isField(node, "left") ? (memberOf(node)?.name.text ?? []) : []));
    for (const { name, cost } of nearest(subject, [...definedNames(source.root), ...assigned]))
      yield renameDefinition(source, name, subject, cost + (uses.length > 0 ? 1 : 0));
  },
};

/** The function exists, but not on this object. */
const ELSEWHERE: readonly Rewrite[] = [
  ["$x.$f($$args)", { "$f($$args)": 1, "$f($x, $$args)": 1.2 }, { mistake: "a call on the wrong object" }],
];

/** A method that was never written may stand for one that exists. */
function guessedCallees({ source, crash }: CrashSite, call: Node, callee: Node, word: Node): Edit[] {
  // With nothing to check the result, any method at all would pass.
  if (source.isScript) return [];
  const methods = crash.names.filter((name) => !name.startsWith("__")).slice(0, MAX_GUESSES);
  // Where the result is thrown away, a call that has no effect would only delete the statement in disguise.
  const functions = isValue(call)
    ? definedNames(source.root)
    : source.units().flatMap((unit) => field(unit, "name")?.text ?? []);
  return [
    ...methods.map((name) => replace(word, name, 2 + Math.log(methods.length) / 2)),
    ...functions.slice(0, MAX_GUESSES).map((name) => replace(callee, name, costOfGuessing(name, word.text))),
  ].map((edit) => ({ ...edit, mistake: "a method that does not exist" }));
}
