import { applyEdit, replace } from "../../syntax/edit.ts";
import { isConnective } from "../../syntax/expressions.ts";
import type { Node } from "../../syntax/grammar.ts";
import type { Phrases } from "../../syntax/phrases.ts";
import { is } from "../../syntax/roles.ts";
import type { Source } from "../../syntax/source.ts";
import { isStatement } from "../../syntax/statements.ts";
import { ancestorsOf, isField, lineOf } from "../../syntax/tree.ts";
import { isCondition, isValue } from "../../syntax/values.ts";
import type { Program } from "./candidate.ts";
import type { WrittenEdit } from "./changes.ts";
import { quote } from "./explain.ts";
import { advancedFactsOf } from "./sources.ts";
import type { Pool } from "./trials/pool.ts";
import { passes } from "./trials/trial.ts";

/** For a language that gives no phrases of its own. */
const USUAL = { and: "&&", or: "||", true: "true", false: "false", noStatement: ";" };

/** One way to put code out of action. `state` completes "The tests pass just as well if the code …". */
type Disabling = { node: Node; text: string; state: string };

/**
 * An edit that merely breaks the code in the tests' way passes as well when that code is put out of action on purpose.
 * This tries that with the changed code and all that holds it, and says in a clause what passed.
 */
export async function findIdleChange(
  program: Program,
  changes: readonly WrittenEdit[],
  pool: Pool,
  seconds: number,
): Promise<string | null> {
  const variants = changes.flatMap(({ source, node }) =>
    switchesAround(node, source).map(({ node, text, state }) => ({
      clause: `\`${quote(node.text)}\` at ${source.path}:${lineOf(node)} ${state}`,
      program: withText(program, source.path, applyEdit(source.text, replace(node, text, 0))),
    })),
  );
  const outcomes = await pool.run(variants.map(({ program }) => ({ program, purpose: "screen", first: [], seconds })));
  const idle = variants.find((_, index) => outcomes[index] && passes(outcomes[index]));
  if (idle) return `the tests pass just as well if ${idle.clause}`;
  return variants.every((_, index) => outcomes[index]) ? null : "--search-time ran out before that could be ruled out";
}

function withText(program: Program, path: string, text: string): Program {
  const file = program[path];
  return file ? { ...program, [path]: { ...file, text } } : program;
}

function switchesAround(changed: Node, source: Source): Disabling[] {
  const outwards = [changed, ...ancestorsOf(changed)];
  const within = outwards.slice(0, 1 + outwards.findIndex((node) => isStatement(node) || is(node, "block", "root")));
  return within.flatMap((node) => [...switchesOf(node, advancedFactsOf(source)?.phrases)]);
}

function* switchesOf(node: Node, phrases: Phrases | undefined): Iterable<Disabling> {
  const { and, or, true: yes, false: no, noStatement } = phrases ?? USUAL;
  // A literal is no more than it says.
  if (is(node, "number", "boolean", "null", "group")) return;
  if (isCondition(node) || isConnective(node.parent)) {
    // The condition stays, since a compiler may refuse a variable that nothing reads.
    yield { node, text: `((${node.text}) ${and} ${no})`, state: "is never true" };
    if (!endsLoop(node)) yield { node, text: `((${node.text}) ${or} ${yes})`, state: "is always true" };
  } else if (phrases && isValue(node)) {
    yield { node, text: phrases.noValue, state: `is ${phrases.noValue}` };
  } else if (is(node, "expressionStatement", "call", "assignment", "compoundAssignment") && isStatement(node)) {
    yield { node, text: noStatement, state: "is left out" };
  }
}

function endsLoop(condition: Node): boolean {
  const owner = ancestorsOf(condition).find((node) => !is(node, "group") && !isConnective(node));
  // The header may be a node of its own, as in Go's `for i := 0; i < n; i++`.
  const isHeader = !!owner && is(owner.parent, "loop") && !is(owner, "ternary") && !isField(owner, "body");
  return is(owner, "loop") || isHeader;
}
