import { unique } from "../../../core/text.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { field } from "../../../syntax/tree.ts";
import { type Edit, insert, replace, together } from "../edit.ts";
import { definedNames, renameDefinition } from "../syntax/names.ts";
import { callOf, isField, memberOf, operand } from "../syntax/parts.ts";
import { is, typesOf } from "../syntax/roles.ts";
import type { Source } from "../syntax/source.ts";
import { HABITS } from "./habits.ts";
import { nearest } from "./nearest.ts";
import { type Remedy, type Scene, UNKNOWN_MEMBER, UNKNOWN_NAME } from "./remedy.ts";

const MAX_GUESSES = 60;
/** A habit whose operands, and whose result, may need parentheses. */
const OPERATION = /^not | (in|==|===|\+) /;
/** Nobody means the methods that wrap a JavaScript string in HTML. */
const OBSOLETE = /^(anchor|big|blink|bold|fixed|fontcolor|fontsize|italics|small|strike|sub|sup)$/;

export const unknownMember: Remedy = {
  slip: "a misspelt member",
  errors: UNKNOWN_MEMBER,
  *edits(scene) {
    const { source, subject, nodes, crash } = scene;
    const real = crash.names.length > 0 ? crash.names : knownMembers(source);
    const names = source.isPython ? real : real.filter((name) => !OBSOLETE.test(name));
    const uses = nodes.filter((node) => memberOf(node)?.name.text === subject);
    for (const use of uses) {
      const { object, name: word } = memberOf(use) ?? { object: use, name: use };
      // Where the error comes from a real object, every use of the word on that object is the same slip.
      const alike = source
        .all(...typesOf("member"))
        .flatMap((node) => (node.text === use.text ? (memberOf(node)?.name ?? []) : []));
      for (const { name, cost, isCertain } of nearest(subject, names)) {
        yield {
          ...together(
            source.text,
            alike.map((node) => replace(node, name, 0)),
            cost,
          ),
          isCertain,
        };
      }
      yield* translated(scene, use, object, word);
      if (object.text === scene.phrases.self && source.scopeOf(use).variablesAt(use).includes(subject))
        yield { ...replace(use, subject, 0.5), slip: `a surplus \`${object.text}.\`` };
      if (!source.isPython) yield* converted(object, subject);
      if (isField(use, "function")) yield* otherCallee(scene, use, object, word);
    }
    for (const { name, cost } of nearest(subject, [...definedNames(source), ...assignedMembers(source)])) {
      yield renameDefinition(source, name, subject, cost + (uses.length > 0 ? 1 : 0));
    }
    if (source.isPython) yield* misspeltConstructor(source);
  },
};

/** `Math.min` in Python, `math.floor` in JavaScript. */
export const foreignModule: Remedy = {
  slip: "another language's name",
  errors: UNKNOWN_NAME,
  *edits({ subject, nodes }) {
    for (const use of nodes) {
      const member = memberOf(use);
      if (member?.object.text === subject && /^(math|Math|Integer|Arrays|Collections)$/.test(subject))
        yield replace(use, member.name.text, 1);
      if (/^(console\.log|System\.out\.print(ln)?)$/.test(use.text))
        yield replace(use, subject === "console" ? "print" : "console.log", 0.5);
    }
  },
};

export const misspeltInit: Remedy = {
  slip: "a misspelt constructor",
  errors: [/^TypeError: \w+\(\) takes no arguments/],
  edits: ({ source }) => misspeltConstructor(source),
};

function* misspeltConstructor(source: Source): Iterable<Edit> {
  for (const name of source.all("function_definition").flatMap((node) => field(node, "name") ?? [])) {
    if (/^_*(init|int|innit|inti|constructor)_*$/i.test(name.text))
      yield { ...replace(name, "__init__", 0.4), slip: "a misspelt constructor" };
  }
}

function* translated({ phrases, subject }: Scene, use: Node, object: Node, word: Node): Iterable<Edit> {
  const habits = HABITS[phrases.language] ?? {};
  const call = isField(use, "function") ? use.parent : null;
  const values = callOf(call)?.args ?? [];
  const args = values.map((arg) => arg.text).join(", ");
  // In `self.length(items)` the object is the argument.
  const target = object.text === phrases.self && args ? args : operand(object);
  for (const [rank, habit] of (Object.hasOwn(habits, subject) ? (habits[subject] ?? []) : []).entries()) {
    const given = OPERATION.test(habit) || habit.startsWith("$1") ? values.map(operand).join(", ") : args;
    const text = habit.replace(/\$([01])/g, (_, which) => (which === "0" ? target : given));
    const isLoose = OPERATION.test(habit) && is((call ?? use).parent, "member", "subscript", "binary", "unary");
    const edit = habit.includes("$")
      ? replace(call ?? use, isLoose ? `(${text})` : text, 0.5 + 0.8 * rank)
      : replace(word, habit, 0.5 + 0.8 * rank);
    yield { ...edit, slip: "another language's habit" };
  }
}

/** The method is a string's or a number's, and the value is not one yet. */
function* converted(object: Node, method: string): Iterable<Edit> {
  for (const type of [String, Number]) {
    if (Object.hasOwn(type.prototype, method) && !(method in Array.prototype))
      yield { ...replace(object, `${type.name}(${object.text})`, 2), slip: "a missing conversion" };
  }
}

/** The function exists, but not on this object. */
function* otherCallee(scene: Scene, use: Node, object: Node, word: Node): Iterable<Edit> {
  const { source } = scene;
  const slip = "a call on the wrong object";
  const call = callOf(use.parent);
  if (!call || !use.parent) return;
  yield { ...replace(use, word.text, 1), slip };
  yield {
    ...replace(use.parent, `${word.text}(${[object, ...call.args].map((arg) => arg.text).join(", ")})`, 1.2),
    slip,
  };
  if (/^[a-z]+$/.test(object.text) && source.isPython)
    yield { ...insert(object.endIndex, `.${object.text}`, 1.2), slip };
  // With nothing to check the result, any method at all would pass.
  if (source.isScript) return;
  for (const edit of guessedCallee(scene, use, word)) yield { ...edit, slip: "a method that does not exist" };
}

/** A method that was never written may stand for one that exists. */
function* guessedCallee({ source, crash }: Scene, use: Node, word: Node): Iterable<Edit> {
  const call = use.parent;
  const [first, ...rest] = callOf(call)?.args ?? [];
  if (!call) return;
  // A made-up name often holds the real one, as `sort_items` holds `sort`.
  const costOf = (name: string): number => (word.text.toLowerCase().includes(name) ? 2 : 4);
  const others = crash.names.filter((name) => !name.startsWith("__")).slice(0, MAX_GUESSES);
  for (const name of others) yield replace(word, name, 2 + Math.log(others.length) / 2);
  // Where the result is thrown away, a call that has no effect would only delete the statement in disguise.
  const isUsed = call.parent?.type !== "expression_statement";
  const own = source.units().flatMap((unit) => field(unit, "name")?.text ?? []);
  const builtins = source.isPython ? "len sorted sum min max abs str int list set".split(" ") : [];
  for (const name of (isUsed ? [...builtins, ...definedNames(source)] : own).slice(0, MAX_GUESSES))
    yield replace(use, name, costOf(name));
  if (!source.isPython || !first || rest.length > 0) return;
  for (const name of isUsed ? "lower upper strip split pop".split(" ") : ["sort", "reverse", "pop"])
    yield replace(call, `${operand(first)}.${name}()`, costOf(name));
  for (const variable of source.scopeOf(use).variablesAt(use))
    for (const name of isUsed ? ["index", "count"] : ["append", "add"])
      yield replace(use, `${variable}.${name}`, costOf(name) + 1);
}

function assignedMembers(source: Source): string[] {
  return source
    .all(...typesOf("member"))
    .flatMap((node) => (isField(node, "left") ? (memberOf(node)?.name.text ?? []) : []));
}

/** For want of the real object: the members that the file mentions, and those of JavaScript's own types. */
function knownMembers(source: Source): string[] {
  const mentioned = source
    .all("property_identifier", "shorthand_property_identifier", "identifier")
    .map((node) => node.text);
  const types = [Array, String, Number, Object, Map, Set, Date, Promise, RegExp];
  const builtins = source.isPython ? [] : [...types, ...types.map((type) => type.prototype), Math, JSON, console];
  return unique([...mentioned, ...builtins.flatMap((holder) => Object.getOwnPropertyNames(holder))]);
}
