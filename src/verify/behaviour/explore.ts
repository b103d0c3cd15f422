import { argumentSlots, type CallWriter, strangenessOf, type TriedCall } from "./calls/call.ts";
import type { Seed } from "./calls/seeds.ts";
import { simpler } from "./calls/simpler.ts";
import { Variations } from "./calls/vary.ts";
import type { Vocabulary } from "./calls/vocabulary.ts";
import { isNothing, type Observation, observe, type ReplayedPair } from "./observation.ts";
import { controlled } from "./ranking/controls.ts";
import { type Lead, leadsIn } from "./ranking/leads.ts";
import { mostTelling } from "./ranking/rank.ts";
import { isRepaired, Survey } from "./ranking/survey.ts";
import { transplantsIn } from "./ranking/transplants.ts";
import type { CallSource } from "./records.ts";
import type { BeforeAndAfter, Replayer } from "./replay.ts";

/** Each round's calls, and the processor's time that each version has for them. */
const ROUNDS = [
  { calls: 1200, seconds: 0.3 },
  { calls: 800, seconds: 0.2 },
  { calls: 500, seconds: 0.15 },
];
const SECONDS_FOR_FEW = 0.3;
const DRAWS_PER_CALL = 2;
const MAX_CHANGES = 3;
const MAX_SIMPLIFIED = 10;
const SIMPLIFYING_ROUNDS = 2;

type Means = { replayers: BeforeAndAfter<Replayer>; writer: CallWriter; vocabulary: Vocabulary };

/** Runs the seeds, their neighbours, and the neighbours of those that reach something new. Null if no seed works. */
export async function explore(all: readonly Seed[], means: Means): Promise<{ survey: Survey; leads: Lead[] } | null> {
  const { writer, vocabulary, replayers } = means;
  const made = new Set<string>();
  const isNew = ({ steps, shows }: TriedCall): boolean =>
    made.size < made.add(`${shows} ${steps.map(({ source }) => source.replaceAll("'", '"'))}`).size;
  async function run(calls: TriedCall[], seconds = SECONDS_FOR_FEW): Promise<ReplayedPair[]> {
    const programs = calls.map((call) => ({ call, source: writer.sourceOf(call) }));
    return onBoth(replayers, programs, (replayer, sources) => replayer.run(sources, seconds));
  }

  const seeds = all.filter((seed) => writer.isPublic(seed)).map((seed, at) => ({ ...seed, seed: at, changes: [] }));
  const first = await run(seeds.filter(isNew));
  const looks = first.flatMap((pair, at) => otherLooksAt(pair, seeds.length + at));
  const real = await steady([...first, ...(await run(looks.filter(isNew))).filter((pair) => !isIdleLook(pair))], run);
  const working = real.filter(({ before, after }) => before.ending === "returns" || after.ending === "returns");
  const varied = working.filter(({ call }) => call.changes.length === 0);
  if (varied.length === 0) return null;

  const failing = varied.filter((pair) => isRepaired(observe(pair))).map(({ call }) => call);
  const roots = varied.map(({ call }) => call);
  const variations = new Variations(roots, failing, vocabulary, writer);
  const survey = new Survey(real, vocabulary);
  for (const [round, { calls, seconds }] of ROUNDS.entries()) {
    const promising =
      round === 0 ? [roots] : [pathfindersIn(survey), mostTelling(leadsIn(survey), 20, survey).map(({ call }) => call)];
    const pools = [failing, roots, ...promising].filter((pool) => pool.length > 0);
    survey.add(await run(drawn(variations, pools, calls, round > 0, isNew), seconds));
  }
  survey.add(await run(transplantsIn(survey)));
  for (let round = 0; round < SIMPLIFYING_ROUNDS; round++) {
    const best = mostTelling(leadsIn(survey), MAX_SIMPLIFIED, survey).map(({ call }) => call);
    const simple = best.flatMap((call) => simpler(call, roots.find(({ seed }) => seed === call.seed) ?? call));
    survey.add(await run(simple.filter(isNew)));
  }
  const controls = await controlled(survey, (programs) =>
    onBoth(replayers, programs, (replayer, sources) => replayer.run(sources, SECONDS_FOR_FEW)),
  );
  return { survey, leads: leadsIn(survey, controls) };
}

/** Takes from each pool in turn. Many a fault needs an option and a value, so a seed may be changed `twice`. */
function drawn(
  variations: Variations,
  pools: TriedCall[][],
  count: number,
  twice: boolean,
  isNew: (call: TriedCall) => boolean,
): TriedCall[] {
  const calls: TriedCall[] = [];
  for (let draw = 0; draw < DRAWS_PER_CALL * count && calls.length < count; draw++) {
    const parent = variations.random.pick(pools[draw % pools.length] ?? []);
    const once = parent && parent.changes.length < MAX_CHANGES ? variations.of(parent) : null;
    const call = twice && once?.changes.length === 1 ? variations.of(once) : once;
    if (call && isNew(call)) calls.push(call);
  }
  return calls;
}

/** Those of the calls that both versions answered. */
export async function onBoth<Item extends { source: CallSource }>(
  replayers: BeforeAndAfter<Replayer>,
  items: Item[],
  ask: (replayer: Replayer, sources: CallSource[]) => ReturnType<Replayer["run"]>,
) {
  const sources = items.map(({ source }) => source);
  const [olds, news] = await Promise.all([ask(replayers.before, sources), ask(replayers.after, sources)]);
  return items.flatMap((item, at) => {
    const [before, after] = [olds[at], news[at]];
    return before && after ? [{ ...item, before, after }] : [];
  });
}

/** A call may change its object or an argument. Where it returns nothing that is its result, and a seed of its own. */
function otherLooksAt({ call, before, after }: ReplayedPair, seed: number): TriedCall[] {
  const collections = argumentSlots(call.steps.at(-1)).flatMap(({ term }, at) => ("items" in term ? at : []));
  const subjects = [...(call.steps.length > 1 ? (["object"] as const) : []), ...collections];
  const isSilent =
    after.around === "$" && [before, after].every(({ ending, text }) => ending !== "returns" || isNothing(text));
  if (!isSilent && (before.ending !== "returns" || after.ending !== "returns")) return [];
  const changes = [{ how: "kept", place: "", cost: 0 }];
  return subjects.map((shows, at) => ({ ...call, shows, ...(isSilent && at === 0 ? { seed } : { changes }) }));
}

/** Nothing was the call's answer after all: it left its argument as it was written, but for order and quotes. */
function isIdleLook({ call, after }: ReplayedPair): boolean {
  const given =
    typeof call.shows === "number" && call.changes.length === 0 && argumentSlots(call.steps.at(-1))[call.shows];
  const letters = (text: string): string => [...text.replace(/["'\s]/g, "")].sort().join("");
  return given ? letters(given.term.source) === letters(after.text) : false;
}

/** Makes the calls once more. What the old code answers otherwise then cannot be compared, and neither can its neighbours. */
async function steady(
  pairs: ReplayedPair[],
  run: (calls: TriedCall[]) => Promise<ReplayedPair[]>,
): Promise<ReplayedPair[]> {
  const ending = pairs.filter(({ before }) => before.ending !== "hangs");
  const again = new Map((await run(ending.map(({ call }) => call))).map((pair) => [pair.call, pair]));
  return pairs.flatMap((pair) => {
    const second = again.get(pair.call) ?? pair;
    if (second.before.text !== pair.before.text) return [];
    if (second.after.text === pair.after.text) return [pair];
    return [pair, { ...second, call: { ...pair.call, changes: [{ how: "twice", place: "", cost: 0 }] } }];
  });
}

/** For each outcome of a condition that no real call meets in one version, the most ordinary call that does and works. */
function pathfindersIn({ calls }: Survey): TriedCall[] {
  const best = new Map<number, Observation>();
  for (const seen of calls.filter(({ before, after }) => before.ending === "returns" || after.ending === "returns")) {
    const strangeness = strangenessOf(seen.call);
    for (const outcome of [...seen.before.path, ...seen.after.path.map((it) => -1 - it)]) {
      const known = best.get(outcome);
      if (!known || strangeness < strangenessOf(known.call)) best.set(outcome, seen);
    }
  }
  return [...new Set(best.values())].map(({ call }) => call).filter(({ changes }) => changes.length > 0);
}
