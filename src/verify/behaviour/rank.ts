import { groupBy } from "../../core/group-by.ts";
import { differs, type Observation, observe } from "./observation.ts";
import type { Seed } from "./records.ts";
import type { ReplayedPair } from "./replay.ts";
import { editKind, errorKind, gramsOf, likeness } from "./shapes.ts";

const MAX_CALL_LENGTH = 400;
const MAX_UNMENDED = 2;
/** The lower, the more telling. `intended` is a change of the sort that the patch makes to the failing call. */
const COST = { broken: 0, changed: 1, unmended: 1.5, accepted: 3, intended: 5, otherError: 8 };
const PER = { change: 1, oddity: 0.5, character: 0.004, sharedTrait: 1.5, garbage: 3, fromFailing: 1 };
const GARBAGE = /\b(NaN|nan|undefined(?!, leaving)|Infinity|inf)\b|\[object /;

/** Something to show. Two with the same `traits` are of one kind. */
export type Lead = Observation & { sort: keyof typeof COST; cost: number; traits: string[] };

/** Every call that the patch changed, and every neighbour of a failing call that it left as it was, with its worth. */
export function leadsIn(pairs: readonly ReplayedPair[], seeds: readonly Seed[], samples: readonly string[]): Lead[] {
  const real = pairs.filter(({ after }) => after.changes.length === 0).map((pair) => observe(pair));
  const mended = new Map(real.filter((it) => isMended(it, seeds)).map((it) => [it.after.seed, it]));
  const intended = new Set([...mended.values()].map(kindOf));
  const usual = new Set(
    [...real.map(({ after }) => after.call), ...samples.map((it) => `"${it}"`)].flatMap((it) => [...gramsOf(it)]),
  );
  const all = pairs
    .filter(({ after }) => after.setUp.length + after.call.length <= MAX_CALL_LENGTH)
    .map((pair) => observe(pair, mended.get(pair.after.seed)?.part));
  const mendedShare = sharesChanged(all);

  return all.flatMap((seen): Lead[] => {
    const { seed, changes, call } = seen.after;
    const failing = mended.get(seed);
    if (failing && changes.length === 0) return [];
    const sort = differs(seen) ? sortOf(seen, intended) : failing && failsAlike(seen, failing) && "unmended";
    if (!sort) return [];
    const oddities = [...gramsOf(call)].filter((gram) => !usual.has(gram)).length;
    const cost =
      COST[sort] +
      PER.change * changes.length +
      PER.oddity * oddities +
      PER.character * call.length +
      (GARBAGE.test(seen.was) && !(failing && GARBAGE.test(failing.was)) ? PER.garbage : 0) +
      // A change that mostly keeps a call within the bug's reach has probably kept this one there too.
      (sort === "unmended" ? 3 * (0.5 - (mendedShare.get(wayOf(seen)) ?? 0)) : failing ? PER.fromFailing : 0);
    const places = changes.map(({ place }) => place).join();
    const traits = [
      sort === "unmended" ? sort : kindOf(seen),
      `${sort} ${places}`,
      `${sort} ${changes.map(({ how }) => how)}`,
    ];
    return [{ ...seen, sort, cost, traits }];
  });
}

/** Most telling first, and one of each kind. Each pays for what it has in common with those before it. */
export function mostTelling(leads: readonly Lead[], count: number, maxUnmended = MAX_UNMENDED): Lead[] {
  const kinds = groupBy(
    leads.toSorted((one, other) => one.cost - other.cost),
    ({ traits }) => traits.join("\n"),
  );
  let left = [...kinds.values()].flatMap((alike) => alike.slice(0, 1));
  const chosen: Lead[] = [];
  const used = new Map<string, number>();
  const costOf = ({ cost, traits }: Lead): number =>
    traits.reduce((sum, trait) => sum + PER.sharedTrait * (used.get(trait) ?? 0), cost);
  while (chosen.length < count && left.length > 0) {
    const best = left.reduce((one, other) => (costOf(other) < costOf(one) ? other : one));
    chosen.push(best);
    for (const trait of best.traits) used.set(trait, (used.get(trait) ?? 0) + 1);
    const isFull = (used.get("unmended") ?? 0) >= maxUnmended;
    left = left.filter((lead) => lead !== best && !(isFull && lead.sort === "unmended"));
  }
  return chosen;
}

/** The tests pass with the patch, and the report asks for it, so a change to one of their calls is the repair. */
export function isMended(seen: Observation, seeds: readonly Seed[]): boolean {
  return differs(seen) && seeds[seen.after.seed]?.origin !== "docs";
}

function kindOf({ before, after, was, now }: Observation): string {
  if (after.ending !== "returns") return errorKind(now);
  return before.ending === "returns" ? editKind(was, now) : `no longer ${errorKind(was)}`;
}

function sortOf(seen: Observation, intended: ReadonlySet<string>): Lead["sort"] {
  const [worked, works] = [seen.before.ending === "returns", seen.after.ending === "returns"];
  if (!worked && !works) return "otherError";
  if (intended.has(kindOf(seen))) return "intended";
  return worked ? (works ? "changed" : "broken") : "accepted";
}

/** Whether a call still gives what looks like the failing one's old result, and not like its new one. */
function failsAlike({ after, now }: Observation, failing: Observation): boolean {
  if (after.ending !== failing.before.ending) return false;
  if (after.ending !== "returns") return errorKind(now) === errorKind(failing.was);
  const likeOld = likeness(now, failing.was);
  return likeOld > 0.5 && likeOld >= likeness(now, failing.now);
}

function wayOf({ after }: Observation): string {
  return JSON.stringify([after.seed, after.changes]);
}

/** For each way of changing a seed, the share of such calls whose result the patch changes. */
function sharesChanged(all: readonly Observation[]): Map<string, number> {
  const ways = [...groupBy(all, wayOf)];
  return new Map(ways.map(([way, alike]) => [way, alike.filter(differs).length / (alike.length + 1)]));
}
