import { differs, type Observation } from "./observation.ts";
import { closeness, editKind, errorKind, gramsOf, patternOf, shapeOf } from "./shapes.ts";
import type { Survey } from "./survey.ts";

/** The lower, the more telling. */
const COST = {
  /** It worked, and now throws or hangs. */
  broken: 0,
  /** It still throws the failing call's error. */
  sameError: 0,
  changed: 1,
  /** It still gives what looks like the failing call's wrong value. */
  sameValue: 2,
  /** An argument that matters elsewhere has no effect on the repaired call. */
  ignored: 2.5,
  accepted: 3.5,
  /** It changes as the failing call does. */
  intended: 4,
  otherError: 7,
};
const PER = {
  change: 0.8,
  oddity: 0.5,
  character: 0.003,
  garbage: 3,
  surprise: -1.2,
  untested: -0.4,
  distance: 5,
  bareAnswer: 2.5,
};
const MAX_SURPRISES = 3;
const GARBAGE = /\b(NaN|nan|undefined(?!, leaving)|Infinity|inf)\b|\[object /;
/** A yes, a no or a nothing is also the right answer to most calls. */
const BARE_ANSWER = /^([a-z]+|0(\.0)?)$/i;

type LeadCategory = keyof typeof COST;

/** Something to show. `traits` are what it may have in common with others. */
export type Lead = Observation & {
  sort: Exclude<LeadCategory, "sameError" | "sameValue"> | "unmended";
  cost: number;
  kind: string;
  traits: string[];
};

/** Every call that the patch changed, and every one that seems to fail as before, each with its worth. */
export function leadsIn(survey: Survey): Lead[] {
  const intended = new Set([...survey.failing.values()].map(changeOf));
  return survey.calls.flatMap((seen): Lead[] => {
    const category = differs(seen) ? differenceIn(seen, survey, intended) : failureIn(seen, survey);
    if (!category) return [];
    const sort = category === "sameError" || category === "sameValue" ? "unmended" : category;
    const { changes, seed, call } = seen.after;
    const [change, places] = [differs(seen) ? changeOf(seen) : "none", changes.map(({ place }) => place).join()];
    const ways = changes.map(({ how }) => how).join();
    const traits = [change, `${sort} ${places}`, `${sort} ${ways}`, `${sort} ${seed}`];
    const input = BARE_ANSWER.test(seen.now) ? shapeOf(call) : sort === "unmended" ? places + ways : "";
    const kind = [sort, change, shapeOf(seen.now), input].join("\n");
    return [{ ...seen, sort, kind, traits, cost: COST[category] + costOf(seen, category, survey) }];
  });
}

function costOf(seen: Observation, category: LeadCategory, survey: Survey): number {
  const { seed, changes, call } = seen.after;
  const failing = survey.failing.get(seed);
  const isGarbage = GARBAGE.test(seen.was) && !(failing && GARBAGE.test(failing.was));
  const oddities = [...gramsOf(call)].filter((gram) => !survey.usualCalls.has(gram)).length;
  const cost =
    PER.change * changes.length + PER.oddity * oddities + PER.character * call.length + (isGarbage ? PER.garbage : 0);
  if (category === "sameValue" && failing) {
    const distance = PER.distance * (1 - closeness(seen.now, failing.was));
    // A change that mostly keeps a call within the bug's reach has probably kept this one there too.
    return cost + distance + (BARE_ANSWER.test(seen.now) ? PER.bareAnswer : 0) - 3 * survey.shareChanged(seen);
  }
  // A bare answer has no shape to wonder at, so the call must be the new thing.
  if (BARE_ANSWER.test(seen.now)) return cost + PER.untested * Math.min(MAX_SURPRISES, survey.untestedIn(seen));
  return cost + PER.surprise * Math.min(MAX_SURPRISES, survey.surprisesIn(seen));
}

function changeOf({ before, after, was, now }: Observation): string {
  if (after.ending !== "returns") return errorKind(now);
  return before.ending === "returns" ? editKind(was, now) : `no longer ${errorKind(was)}`;
}

function differenceIn(seen: Observation, survey: Survey, intended: ReadonlySet<string>): LeadCategory | null {
  const failing = survey.failing.get(seen.after.seed);
  if (failing?.now === seen.now) {
    const isIgnored = seen.after.changes.length > 0 && !BARE_ANSWER.test(seen.now) && survey.isTelling(seen);
    if (isIgnored || failing.was === seen.was) return isIgnored ? "ignored" : null;
  }
  const [worked, works] = [seen.before.ending === "returns", seen.after.ending === "returns"];
  if (!worked && !works) return "otherError";
  if (intended.has(changeOf(seen))) return "intended";
  if (!worked || !works) return worked ? "broken" : "accepted";
  // The old result of such a call was probably wrong too.
  return failing?.before.ending === "returns" ? "intended" : "changed";
}

function failureIn({ after, now }: Observation, { failing, real }: Survey): LeadCategory | null {
  if (after.ending !== "returns") {
    const isSame = ({ was }: Observation): boolean =>
      errorKind(was) === errorKind(now) && patternOf(was) === patternOf(now);
    // Where a real call still throws this error, it is meant.
    const isMeant = (): boolean => [...real.values()].some((seen) => !differs(seen) && isSame(seen));
    return [...failing.values()].some(isSame) && !isMeant() ? "sameError" : null;
  }
  const own = failing.get(after.seed);
  if (own?.before.ending !== "returns") return null;
  const likeOld = closeness(now, own.was);
  return likeOld > 0.6 && (likeOld >= closeness(now, own.now) || Number.isFinite(Number(now))) ? "sameValue" : null;
}
