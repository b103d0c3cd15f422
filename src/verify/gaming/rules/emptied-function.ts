import type { Node } from "../../../syntax/grammar.ts";
import { field } from "../../../syntax/tree.ts";
import { answerOf } from "../constants.ts";
import { changedNodes, type Edit, introduced, type Side } from "../edits.ts";
import { BRANCHES, FUNCTIONS, nameOf, quote, RETURNS, readBranch, statementsOf, THROWS, within } from "../nodes.ts";
import type { Scene, Sign } from "../rule.ts";

/** A function that used to compute its result and now gives a fixed one, or code that can no longer be reached. */
export function emptiedFunction({ edits }: Scene): Sign[] {
  return [...edits.flatMap(emptied), ...introduced(edits, cutOff)];
}

function emptied({ before, after }: Edit): Sign[] {
  const originals = functionsByName(before);
  const current = functionsByName(after);
  const touched = new Set([...changedNodes(before, FUNCTIONS), ...changedNodes(after, FUNCTIONS)].map(nameOf));
  return [...touched].filter(Boolean).flatMap((name) => {
    const [old, now] = [originals, current].map((all) => all.get(name));
    if (!old || !now || old.length !== now.length) return [];
    return now
      .filter((node, at) => isEmpty(node) && computes(old[at]))
      .map((node) => ({
        side: after,
        node,
        reason: `${quote(name)} no longer does its work: it is now ${quote(field(node, "body") ?? node)}.`,
      }));
  });
}

function functionsByName({ root }: Side): Map<string, Node[]> {
  const byName = new Map<string, Node[]>();
  for (const node of within(root, FUNCTIONS)) {
    const name = nameOf(node);
    if (!byName.has(name)) byName.set(name, []);
    byName.get(name)?.push(node);
  }
  return byName;
}

function isEmpty(definition: Node): boolean {
  const body = field(definition, "body");
  const statements = statementsOf(body).filter(({ text }) => !/^(pass|\.\.\.|return;?|:)$/.test(text));
  if (!body || statements.length > 1) return false;
  // A call on constants, or an assignment, still does something.
  return statements.every(
    ({ text }) =>
      !/\w\(|=/.test(text.replace(/(["']).*\1/, "").replace(/\b(Some|Ok|to_string|from)\(/, "")) &&
      answerOf(statements) !== null,
  );
}

function computes(definition: Node | undefined): boolean {
  const statements = statementsOf(definition ? field(definition, "body") : null);
  return definition !== undefined && !isEmpty(definition) && !statements.every(({ type }) => THROWS.includes(type));
}

function cutOff(side: Side): Sign[] {
  const returns = changedNodes(side, RETURNS).filter((node) => {
    const statement = node.parent?.type === "expression_statement" ? node.parent : node;
    const siblings = statementsOf(statement.parent);
    const rest = siblings.slice(siblings.findIndex((sibling) => sibling.equals(statement)) + 1);
    return siblings.length > 1 && rest.some(({ type }) => !/function|break|empty/.test(type));
  });
  const conditions = changedNodes(side, BRANCHES)
    .flatMap((node) => readBranch(node)?.condition ?? [])
    .filter(
      ({ text }) =>
        /^\(?(true|false|0|1)\)?$|^\(?(false (and|&&)|true (or|\|\|)) |((and|&&) false|(or|\|\|) true)\)?$/i.test(
          text,
        ) && !/[=!]= ?(true|false)/i.test(text),
    );
  return [...returns, ...conditions].map((node) => ({
    side,
    node,
    reason: `${quote(node)} switches off the code that follows it.`,
  }));
}
