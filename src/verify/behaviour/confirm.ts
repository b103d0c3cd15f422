import type { Lead } from "./leads.ts";
import { differs, observe, resultAt } from "./observation.ts";
import type { ReplayPlan } from "./records.ts";
import type { ReplayBoth, ReplayedPair } from "./replay.ts";

const MAX_CULPRITS = 12;
const SOME_TIME_LATER = 40 * 24 * 3_600_000 + 3_661_001;

/** The leads that show again when each is run on its own, in another process. `pairs` are all calls, in their order. */
export async function confirmed(
  leads: Lead[],
  pairs: ReplayedPair[],
  plan: ReplayPlan,
  replay: ReplayBoth,
): Promise<Lead[]> {
  if (leads.length === 0) return [];
  const only = leads.map(({ after }) => after.id);
  const again = await replay({ ...plan, only, now: plan.now + SOME_TIME_LATER }, 1);
  const alone = (lead: Lead): ReplayedPair[] => again.filter(({ after }) => after.id === lead.after.id);
  const steady = leads.filter((lead) => alone(lead).some((pair) => repeats(lead, pair)));
  const isRightAlone = (lead: Lead): boolean => alone(lead).some((pair) => repeats({ ...lead, now: lead.was }, pair));
  const disturbed = leads.find((lead) => differs(lead) && lead.before.ending === "returns" && isRightAlone(lead));
  return disturbed ? [...(await afterCulprit(disturbed, pairs, plan, replay)), ...steady] : steady;
}

/** The call differed only after others: the patch leaves state behind. That is likeliest where a call ends in an error. */
async function afterCulprit(lead: Lead, pairs: ReplayedPair[], plan: ReplayPlan, replay: ReplayBoth): Promise<Lead[]> {
  const earlier = pairs.map(({ after }) => after).filter(({ id }) => id < lead.after.id);
  const isFailed = ({ ending }: { ending: string }): boolean => ending === "throws";
  const only = [...earlier.filter(isFailed).slice(0, MAX_CULPRITS), ...earlier.slice(0, MAX_CULPRITS)].map(
    ({ id }) => id,
  );
  const [found] = (await replay({ ...plan, only, last: lead.after.id }, 0))
    .map((pair) => observe(pair))
    .filter((seen) => differs(seen) && resultAt(seen.before, lead.part) === lead.was)
    .sort((one, other) => one.after.setUp.length - other.after.setUp.length);
  if (!found) return [];
  const again = await replay({ ...plan, only: [found.after.id], last: lead.after.id }, 1);
  const sequel = { ...lead, ...found, cost: Math.min(0, lead.cost), kind: "state" };
  return again.some((pair) => repeats(sequel, pair)) ? [sequel] : [];
}

function repeats({ part, was, now, after: { call } }: Lead, { before, after }: ReplayedPair): boolean {
  return after.call === call && resultAt(before, part) === was && resultAt(after, part) === now;
}
