import type { Node } from "../../syntax/grammar.ts";
import { ancestorsOf, lineOf } from "../../syntax/tree.ts";
import type { Program } from "./candidate.ts";
import type { Change } from "./changes.ts";
import { applyEdit, replace } from "./edit.ts";
import { quote } from "./explain.ts";
import { isCondition, isConnective, isStatement, isValue } from "./syntax/parts.ts";
import { is } from "./syntax/roles.ts";
import type { Source } from "./syntax/source.ts";
import type { Pool } from "./trials/pool.ts";
import { passes } from "./trials/trial.ts";

/** One way to put code out of action. `state` completes "The tests pass just as well if the code …". */
type Switch = { node: Node; text: string; state: string };

/**
 * An edit that merely breaks the code in the tests' way passes as well when that code is put out of action on purpose.
 * This tries that with the changed code and all that holds it, and says in a clause what passed.
 */
export async function findIdleChange(
  program: Program,
  changes: readonly Change[],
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

function switchesAround(changed: Node, source: Source): Switch[] {
  const outwards = [changed, ...ancestorsOf(changed)];
  const within = outwards.slice(0, 1 + outwards.findIndex((node) => isStatement(node) || is(node, "block")));
  return within.flatMap((node) => [...switchesOf(node, source)]);
}

function* switchesOf(node: Node, { phrases, isPython }: Source): Iterable<Switch> {
  // A literal is no more than it says.
  if (is(node, "number", "boolean", "nothing", "group")) return;
  if (isCondition(node) || isConnective(node.parent)) {
    // The condition stays, since a compiler may refuse a variable that nothing reads.
    const [always, never] = isPython ? ["or True", "and False"] : ["|| true", "&& false"];
    yield { node, text: `((${node.text}) ${never})`, state: "is never true" };
    if (!endsLoop(node)) yield { node, text: `((${node.text}) ${always})`, state: "is always true" };
  } else if (phrases && isValue(node)) {
    const nothing = isPython ? "None" : "undefined";
    yield { node, text: nothing, state: `is ${nothing}` };
  } else if (node.type === "expression_statement" && isStatement(node)) {
    yield { node, text: isPython ? "pass" : ";", state: "is left out" };
  }
}

function endsLoop(condition: Node): boolean {
  const owner = ancestorsOf(condition).find((node) => !is(node, "group") && !isConnective(node));
  return /^(while|do|for)_/.test(owner?.type ?? "");
}
