import { groupBy } from "../../core/group-by.ts";
import type { Lead } from "./leads.ts";

const MAX_UNMENDED_SHARE = 0.4;
const PER_SHARED_TRAIT = 1;

/** Most telling first, and one of each kind. Each pays for what it has in common with those before it. */
export function mostTelling(leads: readonly Lead[], count: number): Lead[] {
  const cheapestFirst = leads.toSorted((one, other) => one.cost - other.cost);
  let left = [...groupBy(cheapestFirst, ({ kind }) => kind).values()].flatMap((alike) => alike.slice(0, 1));
  const chosen: Lead[] = [];
  const used = new Map<string, number>();
  const costOf = ({ cost, traits }: Lead): number =>
    traits.reduce((sum, trait) => sum + PER_SHARED_TRAIT * (used.get(trait) ?? 0), cost);
  while (chosen.length < count && left.length > 0) {
    const best = left.reduce((one, other) => (costOf(other) < costOf(one) ? other : one));
    chosen.push(best);
    for (const trait of best.traits) used.set(trait, (used.get(trait) ?? 0) + 1);
    const isFull = chosen.filter(({ sort }) => sort === "unmended").length >= count * MAX_UNMENDED_SHARE;
    left = left.filter((lead) => lead !== best && !(isFull && lead.sort === "unmended"));
  }
  return chosen;
}
