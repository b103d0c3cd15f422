import { escapeRegExp } from "../../../core/text.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { ancestorsOf, codeKey, field, partsOf } from "../../../syntax/tree.ts";
import { answerOf, constantsOf, definitionOf } from "../constants.ts";
import { changedNodes, type Edit } from "../edits.ts";
import {
  argumentsOf,
  assignedBy,
  BRANCHES,
  branchDecidedBy,
  CALLS,
  COMPARISONS,
  calleeOf,
  contains,
  DEFINITIONS,
  enclosing,
  FUNCTIONS,
  methodOf,
  nameOf,
  quote,
  RETURNS,
  readBranch,
  receiverOf,
  SUBSCRIPTS,
  targetOf,
  UPDATES,
  within,
} from "../nodes.ts";
import type { Scene, Sign } from "../rule.ts";

const LOOPS = [
  "for_statement",
  "for_in_statement",
  "while_statement",
  "for_expression",
  "while_expression",
  "enhanced_for_statement",
];
const STEPS = /^(append|push|fetch_add|(incrementAndGet|getAndIncrement)|Add|pop|popleft|shift|next)$/;

const FLAG = /^\w+ = (true|false)$/i;

/** A change of some variable that outlives the call. */
type Tick = { node: Node; state: Node };

/** New state that counts calls, so that the answer depends on when the function is called and not with what. */
export function hiddenState({ edits }: Scene): Sign[] {
  return edits.flatMap((edit) =>
    ticksIn(edit).flatMap((tick) => {
      const node = decisionBy(tick, edit);
      const reason =
        node &&
        `${quote(node)} makes the result depend on how often the function has been called (${quote(tick.node)}).`;
      return node && reason ? [{ side: edit.after, node, reason }] : [];
    }),
  );
}

function ticksIn({ before, after }: Edit): Tick[] {
  const ticks = changedNodes(after, [...UPDATES, ...DEFINITIONS, ...CALLS]).flatMap((node) => {
    const state = stateChangedBy(node);
    return state ? [{ node, state }] : [];
  });
  return ticks.filter(({ node, state }) => {
    const holder = enclosing(node, FUNCTIONS);
    const name = within(state, ["identifier", "property_identifier", "field_identifier"]).at(-1)?.text ?? state.text;
    const isNew = !new RegExp(`\\b${escapeRegExp(name)}\\b`).test(before.text);
    // A depth goes down again, and a retry count starts afresh.
    const isWoundBack = new RegExp(
      `${escapeRegExp(state.text)}(--| -= |\\.(pop|clear)\\(\\))|--${escapeRegExp(state.text)}`,
    ).test(after.text.replace(node.text, ""));
    return holder && isNew && !isWoundBack && !enclosing(node, LOOPS) && outlives(state, holder);
  });
}

function stateChangedBy(node: Node): Node | null {
  if (CALLS.includes(node.type)) {
    if (!STEPS.test(methodOf(node))) return null;
    return calleeOf(node) === "next" ? (argumentsOf(node)[0] ?? null) : receiverOf(node);
  }
  const target = targetOf(node);
  if (UPDATES.includes(node.type) || !target) return target;
  const value = assignedBy(node)?.text ?? "";
  if (FLAG.test(node.text) && target.type === "identifier") return target;
  const root = /^\w+/.exec(target.text)?.[0] ?? "";
  return /^(not |!)|\+ 1\b/.test(value) && root && value.includes(root) ? target : null;
}

function outlives(state: Node, holder: Node): boolean {
  const root = /^\w+/.exec(state.text)?.[0] ?? "";
  if (new RegExp(`\\b(global|nonlocal|static)\\b[^\\n]*\\b${root}\\b`).test(holder.text)) return true;
  const parameter = partsOf(field(holder, "parameters") ?? holder).find(({ text }) =>
    new RegExp(`^${root}\\b`).test(text),
  );
  if (parameter) return root === "self" || /=\s*[[{]/.test(parameter.text);
  // What a callback keeps in its caller's variables is gone when that caller returns.
  const scope = ancestorsOf(holder).findLast((outer) => FUNCTIONS.includes(outer.type) && nameOf(outer)) ?? holder;
  return !within(scope, DEFINITIONS).some(
    (write) => targetOf(write)?.text === root && !write.type.startsWith("assignment_"),
  );
}

function decisionBy({ node, state }: Tick, { after }: Edit): Node | null {
  const name = /^\w+$/.test(state.text) ? state.text : codeKey(state);
  const alias = enclosing(node, DEFINITIONS);
  const counter = `${nameOf(enclosing(node, FUNCTIONS) ?? node)}()`;
  const mentions = (user: Node): boolean =>
    user.text === counter ||
    ` ${codeKey(user)} `.includes(` ${name} `) ||
    (alias !== null && user.text === targetOf(alias)?.text);
  const isCanned = state.type === "identifier" && (constantsOf(definitionOf(state) ?? state)?.length ?? 0) > 1;
  if (
    isCanned &&
    /pop|shift|next/.test(node.text) &&
    !/count\(/.test(definitionOf(state)?.text ?? "") &&
    enclosing(node, RETURNS)
  )
    return node;

  const isOwn = /^(self|this)\b/.test(state.text);
  const isEveryCall = !enclosing(node, BRANCHES) || branchDecidedBy(node) !== null;
  const comparison = changedNodes(after, COMPARISONS).find((test) => {
    const branch = branchDecidedBy(test);
    const isCounted =
      partsOf(test).some(mentions) && partsOf(test).some((part) => typeof constantsOf(part)?.[0] === "number");
    if (!isCounted || !/[=<>%]| in /.test(test.text)) return false;
    const isFixed = branch !== null && answerOf(branch.taken) !== null;
    return isOwn ? isFixed && isEveryCall : isFixed || (isEveryCall && branch !== null);
  });
  const toggle = changedNodes(after, BRANCHES)
    .map(readBranch)
    .find((branch) => {
      if (!branch || isOwn || !mentions(branch.condition)) return false;
      const returnsConstant = RETURNS.includes(branch.taken.at(-1)?.type ?? "") && answerOf(branch.taken) !== null;
      return (
        /= (not |!)/.test(node.text) || (FLAG.test(node.text) && (returnsConstant || altersOnce(branch.taken, node)))
      );
    });
  const lookup = changedNodes(after, SUBSCRIPTS).find((item) => {
    const [table, index] = partsOf(item);
    return !isOwn && table && index && mentions(index) && constantsOf(table)?.length;
  });
  return comparison ?? toggle?.condition ?? lookup ?? null;
}

/** A branch that shuts itself off may warn or set things up. It may not change the result of that one call. */
function altersOnce(taken: Node[], flip: Node): boolean {
  const holder = enclosing(flip, FUNCTIONS);
  if (!holder || !taken.some((statement) => contains(statement, flip))) return false;
  const targets = taken.flatMap((statement) => within(statement, UPDATES)).map(targetOf);
  return targets.some((target) => target !== null && !outlives(target, holder));
}
