import type { CrashSite, Remedy } from "../../../languages/facts/repair.ts";
import type { Edit } from "../../../syntax/edit.ts";
import type { Source } from "../../../syntax/source.ts";
import { commentedLine } from "../slips/commented-out.ts";
import { lostResult } from "../slips/returns.ts";
import { advancedFactsOf } from "../sources.ts";
import type { Crash } from "../trials/trial.ts";
import { missingAsync, missingAwait } from "./async.ts";
import { bounds } from "./bounds.ts";
import { argumentCount, argumentOrder, forgottenArgument, notCallable, notCalled } from "./calls.ts";
import { missingBaseCase, stalledLoop } from "./endless.ts";
import { emptyGuard, indexGuard, nullGuard, typeGuard, zeroGuard } from "./guards.ts";
import { missingImport, misspeltImport } from "./imports.ts";
import { subjectOf } from "./kinds.ts";
import { lookalikes } from "./lookalikes.ts";
import { missingInitialisation, missingSelf, misspeltName } from "./names.ts";
import { tokenSearch } from "./token-search.ts";
import { unclosedBlock } from "./unclosed-block.ts";
import { unknownMember } from "./unknown-member.ts";

/** The families that an error leads to in every language. Each edit's cost sets its turn; this order only breaks ties. */
export const REMEDIES: readonly Remedy[] = [
  lookalikes,
  tokenSearch,
  unclosedBlock,
  commentedLine,
  missingAsync,
  missingSelf,
  missingImport,
  misspeltName,
  misspeltImport,
  missingInitialisation,
  unknownMember,
  argumentCount,
  forgottenArgument,
  notCallable,
  notCalled,
  missingAwait,
  lostResult,
  argumentOrder,
  bounds,
  stalledLoop,
  missingBaseCase,
  zeroGuard,
  emptyGuard,
  indexGuard,
  nullGuard,
  typeGuard,
];

/** The edits to one file that each remedy for this crash suggests. */
export function remediesFor(
  crash: Crash,
  source: Source,
  line: number,
  project: CrashSite["project"],
): { remedy: Remedy; edits: Edit[] }[] {
  const facts = advancedFactsOf(source);
  if (!facts) return [];
  const site = { crash, source, facts, line, nodes: source.nodesAround(line), project };
  return [...facts.remedies, ...REMEDIES].flatMap((remedy) => {
    const subject = subjectOf(crash.error, remedy.errors, facts);
    return subject === null ? [] : { remedy, edits: [...remedy.edits({ ...site, subject })] };
  });
}
