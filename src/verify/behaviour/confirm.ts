import { unique } from "../../core/text.ts";
import type { CallWriter } from "./calls/call.ts";
import { onBoth } from "./explore.ts";
import { differs, observe, type ReplayedPair, resultAt } from "./observation.ts";
import type { Lead } from "./ranking/leads.ts";
import type { Survey } from "./ranking/survey.ts";
import type { BeforeAndAfter, Replayer } from "./replay.ts";

const MAX_CULPRITS = 6;

/** The leads that show again when each is run on its own, in another process, and on the code as it is delivered. */
export async function confirmed(
  leads: Lead[],
  survey: Survey,
  replayers: BeforeAndAfter<Replayer>,
  writer: CallWriter,
): Promise<Lead[]> {
  const apart = (pairs: ReplayedPair[]) => onBoth(replayers, pairs, (replayer, sources) => replayer.runApart(sources));
  await Promise.all([replayers.before.name(writer.functions), replayers.after.name(writer.functions)]);
  const again = new Map((await apart(leads)).map((pair) => [pair.call, pair]));
  const steady = leads.filter((lead) => repeats(lead, again.get(lead.call)));
  const isRightAlone = (lead: Lead): boolean => repeats({ ...lead, now: lead.was }, again.get(lead.call));
  const disturbed = leads.find((lead) => differs(lead) && lead.before.ending === "returns" && isRightAlone(lead));
  if (!disturbed) return steady;

  // The call differed only after others: the patch leaves state behind.
  const sequels = culpritsOf(disturbed, survey).map(({ source: { setUp, call }, after }) => {
    const first = after.ending === "throws" ? writer.spelling.attempt(setUp + call) : `${setUp}${call}; `;
    return { ...disturbed, source: { ...disturbed.source, setUp: first + disturbed.source.setUp } };
  });
  const [found] = (await apart(sequels))
    .map((pair) => observe(pair))
    .filter((seen) => differs(seen) && resultAt(seen.before, disturbed.part) === disturbed.was)
    .sort((one, other) => one.source.setUp.length - other.source.setUp.length);
  const sequel = found && { ...disturbed, ...found, cost: Math.min(0, disturbed.cost), kind: "state" };
  return sequel && repeats(sequel, (await apart([sequel]))[0]) ? [sequel, ...steady] : steady;
}

/** The likeliest are the call itself, those that end in an error, those just before it, and the first of all. */
function culpritsOf(lead: Lead, { calls }: Survey): ReplayedPair[] {
  const earlier = calls.slice(0, 1 + calls.findIndex(({ call }) => call === lead.call));
  const failed = earlier.filter(({ after }) => after.ending === "throws");
  return unique([
    ...failed.slice(0, 2 * MAX_CULPRITS),
    ...earlier.slice(-MAX_CULPRITS),
    ...earlier.slice(0, MAX_CULPRITS),
  ]);
}

function repeats({ part, was, now }: Lead, pair: ReplayedPair | undefined): boolean {
  return pair !== undefined && resultAt(pair.before, part) === was && resultAt(pair.after, part) === now;
}
