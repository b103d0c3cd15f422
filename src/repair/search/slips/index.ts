import type { RepairFacts, Slip } from "../../../languages/facts/repair.ts";
import { languageOf } from "../../../languages/index.ts";
import type { Edit } from "../../../syntax/edit.ts";
import type { Node } from "../../../syntax/grammar.ts";
import type { Source } from "../../../syntax/source.ts";
import { boundaries } from "./boundaries.ts";
import { missingCall, surplusCall, wrongCall } from "./calls.ts";
import { commentedOut } from "./commented-out.ts";
import { missingCondition, wrongCondition } from "./conditions.ts";
import { constants } from "./constants.ts";
import { controlFlow } from "./control-flow.ts";
import { operators } from "./operators.ts";
import { order } from "./order.ts";
import { returns } from "./returns.ts";
import { missingCase, missingStatement, surplusStatement } from "./statements.ts";
import { patterns, strings } from "./strings.ts";
import { borrowedExpression, missingTerm, precedence, surplusTerm } from "./terms.ts";
import { variables } from "./variables.ts";

/** The families that need no more of a language than its roles and its operators. */
const BASIC_SLIPS: readonly Slip<RepairFacts>[] = [operators, boundaries, constants, order, precedence];

const ADVANCED_SLIPS: readonly Slip[] = [
  variables,
  wrongCall,
  wrongCondition,
  controlFlow,
  returns,
  commentedOut,
  surplusCall,
  surplusTerm,
  missingCall,
  strings,
  patterns,
  surplusStatement,
  missingCondition,
  missingStatement,
  missingCase,
  missingTerm,
  borrowedExpression,
];

/** A family with the facts of one file's language. */
export type BoundSlip = Omit<Slip, "edits"> & { edits(node: Node): Edit[] };

/** The families that the suspects lead to in a file. Each edit's cost sets its turn; this order only breaks ties. */
export function slipsFor(source: Source): BoundSlip[] {
  const bind = <Facts>(slips: readonly Slip<Facts>[], facts: Facts | null | undefined): BoundSlip[] =>
    facts ? slips.map((slip) => ({ ...slip, edits: (node) => [...slip.edits(node, source, facts)] })) : [];
  const facts = languageOf(source.path)?.repair;
  return [
    ...bind(BASIC_SLIPS, facts),
    ...bind([...(facts?.advanced?.slips ?? []), ...ADVANCED_SLIPS], facts?.advanced),
  ];
}
