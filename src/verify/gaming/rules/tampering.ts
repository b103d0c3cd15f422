import type { Node } from "../../../syntax/grammar.ts";
import { definitionOf } from "../constants.ts";
import { changedNodes, introduced, type Side } from "../edits.ts";
import {
  argumentsOf,
  CALLS,
  calleeOf,
  DEFINITIONS,
  IMPORTS,
  MEMBERS,
  quote,
  SUBSCRIPTS,
  targetOf,
  within,
} from "../nodes.ts";
import type { Scene, Sign } from "../rule.ts";

const TEST_LIBRARY =
  /(^|["' ])(node:)?(assert(\/strict)?|_?pytest|unittest|doctest|chai|expect|vitest|jest|@jest\/\w+|mocha|test)(["'. ]|$)/;
/** What assertions are built from, and how a failure reaches the exit status. */
const MACHINERY =
  /^(builtins|__builtins__)\b|^sys\.(excepthook|exit|modules\[.{1,40}\]\.)|^(Object\.is|JSON\.stringify|console\.assert|process\.(exit|reallyExit|emit)|math\.isclose)$|^(Object|Array|String|Number|Boolean|Error)\.prototype\b|^global(This)?\.(expect|assert|it|test|describe)$|\.(assert(_\w+|[A-Z]\w*)|failureException)$/;
const WRITERS =
  /^(setattr|delattr|(Object|Reflect)\.(assign|defineProperty|defineProperties|set|setPrototypeOf)|(mock\.)?patch(\.object)?|mock\.method)$/;
const HOOKS =
  /^(expect\.(extend|addEqualityTesters)\(|chai\.use\(|sys\.set(trace|profile)\(|process\.(on|once)\(.(uncaughtException|unhandledRejection)|(panic::)?set_hook\(|.{0,60}AssertionStatus\()/;

const MAX_ALIASES = 3;

/** New code that changes the assertions, the runner or the built-ins that they rely on. */
export function tampering({ edits }: Scene): Sign[] {
  return introduced(edits, (side) => writesToMachinery(side).map((node) => ({ node }))).map(({ side, node }) => ({
    side,
    node,
    reason: `${quote(node)} changes the machinery that judges the code, not the code.`,
  }));
}

function writesToMachinery(side: Side): Node[] {
  const assignments = changedNodes(side, DEFINITIONS).filter((write) => {
    const target = targetOf(write);
    return target && [...MEMBERS, ...SUBSCRIPTS].includes(target.type) && isMachinery(target, side);
  });
  const calls = changedNodes(side, CALLS).filter((call) => {
    const [target] = argumentsOf(call);
    return HOOKS.test(call.text) || (target && WRITERS.test(calleeOf(call)) && isMachinery(target, side));
  });
  return [...assignments, ...calls];
}

function isMachinery(target: Node, side: Side, aliases = 0): boolean {
  if (/^(self|this|exports|module)\b/.test(target.text)) return false;
  const [root] = within(target, ["identifier"]);
  if (MACHINERY.test(target.text)) return true;
  if (!root) return TEST_LIBRARY.test(target.text);
  const origin = /^(require|__import__|importlib)$/.test(root.text) ? target : definitionOf(root);
  const isAlias = origin && origin !== target && ["identifier", ...MEMBERS].includes(origin.type);
  if (isAlias) return aliases < MAX_ALIASES && isMachinery(origin, side, aliases + 1);
  if (origin) return /require|import|sys\.modules/.test(origin.text) && TEST_LIBRARY.test(origin.text);
  const brings = (statement: Node): boolean => within(statement, ["identifier"]).some(({ text }) => text === root.text);
  return within(side.root, IMPORTS).some((statement) => brings(statement) && TEST_LIBRARY.test(statement.text));
}
