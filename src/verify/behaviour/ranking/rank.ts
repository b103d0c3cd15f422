import { groupBy } from "../../../core/group-by.ts";
import type { Observation } from "../observation.ts";
import type { Lead } from "./leads.ts";
import { gramsOf, overlapOf } from "./shapes.ts";
import type { Survey } from "./survey.ts";
import { changeOf } from "./symptom.ts";

const MAX_CONSIDERED = 200;
const MAX_UNMENDED_SHARE = 0.4;
/** What a lead pays for being just like one that the reader has seen. */
const PER_RESEMBLANCE = 3.5;
const SAME_AGAIN = 0.85;

/** Most telling first, and one of each kind. Each pays for what it has in common with the failing call and those before it. */
export function mostTelling(leads: readonly Lead[], count: number, { symptoms }: Survey): Lead[] {
  const cheapestFirst = leads.toSorted((one, other) => one.cost - other.cost);
  let left = [...groupBy(cheapestFirst, ({ kind }) => kind).values()]
    .slice(0, MAX_CONSIDERED)
    .flatMap(([lead]) => (lead ? { lead, traits: traitsOf(lead), resemblance: 0 } : []));
  const pay = (shown: Set<string>[], share: number): void => {
    for (const it of left) {
      const overlap = it.traits.reduce((sum, own, at) => sum + overlapOf(own, shown[at] ?? own), 0) / shown.length;
      it.resemblance = Math.max(it.resemblance, share * overlap);
    }
  };
  for (const { failing } of [...symptoms.values()].slice(0, count)) pay(traitsOf(failing), 0.5);
  const chosen: Lead[] = [];
  const costOf = ({ lead, resemblance }: (typeof left)[number]): number => lead.cost + PER_RESEMBLANCE * resemblance;
  while (chosen.length < count && left.length > 0) {
    const best = left.reduce((one, other) => (costOf(other) < costOf(one) ? other : one));
    chosen.push(best.lead);
    const isFull = chosen.filter(({ sort }) => sort === "unmended").length >= count * MAX_UNMENDED_SHARE;
    left = left.filter((it) => it !== best && !(isFull && it.lead.sort === "unmended"));
    pay(best.traits, 1);
    left = left.filter(({ resemblance }) => resemblance < SAME_AGAIN);
  }
  return chosen;
}

/** Four views of a call: what the patch did to its result, that result, its way through the code, and its making. */
function traitsOf(seen: Observation): Set<string>[] {
  const { before, after, was, now, call } = seen;
  const [old, next] = [gramsOf(was), gramsOf(now)];
  const edited = [...old, ...next].filter((piece) => old.has(piece) !== next.has(piece));
  const turned = [...before.path, ...after.path].filter((it) => before.path.includes(it) !== after.path.includes(it));
  const making = call.changes.flatMap(({ how, place }) => (how === "simpler" ? [] : [how, place]));
  return [
    new Set([was === now ? "still" : changeOf(seen), ...edited]),
    new Set([...turned, ...after.path.map((outcome) => -outcome)].map(String)),
    new Set([String(call.seed), ...making]),
    new Set(was === now ? ["still"] : [changeOf(seen), ...turned.map(String)]),
  ];
}
