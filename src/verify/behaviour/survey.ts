import { groupBy } from "../../core/group-by.ts";
import { differs, type Observation, observe } from "./observation.ts";
import type { Seed } from "./records.ts";
import type { ReplayedPair } from "./replay.ts";
import { errorKind, gramsOf } from "./shapes.ts";

const MAX_CALL_LENGTH = 500;
const MIN_COMMON = 10;
const COMMON_SHARE = 0.1;

/** All the replayed calls, and what is usual among them. */
export class Survey {
  /** Those that are short enough to show. */
  readonly calls: Observation[];
  /** By seed, the real calls that the patch repairs. */
  readonly failing: ReadonlyMap<number, Observation>;
  /** The pieces that real calls are made of. */
  readonly usualCalls: ReadonlySet<string>;
  private readonly testedCalls: ReadonlySet<string>;
  readonly real: ReadonlyMap<number, Observation>;
  private readonly usualResults = new Set<string>();
  private readonly changedShares: ReadonlyMap<string, number>;
  private readonly effectShares: ReadonlyMap<string, number>;

  constructor(pairs: readonly ReplayedPair[], seeds: readonly Seed[], samples: readonly string[]) {
    const real = pairs.filter(({ after }) => after.changes.length === 0).map((pair) => observe(pair));
    this.real = new Map(real.map((seen) => [seen.after.seed, seen]));
    this.failing = new Map([...this.real].filter(([, seen]) => isRepaired(seen, seeds)));
    const texts = [...real.map(({ after }) => after.call), ...samples.map((sample) => `"${sample}"`)];
    this.usualCalls = new Set(texts.flatMap((text) => [...gramsOf(text)]));
    this.testedCalls = new Set(real.flatMap(({ after }) => [...gramsOf(after.call)]));
    this.calls = pairs
      .filter(({ after }) => after.setUp.length + after.call.length <= MAX_CALL_LENGTH)
      .map((pair) => observe(pair, this.failing.get(pair.after.seed)?.part));

    const results = new Set([...this.calls.map(({ was }) => was), ...[...this.failing.values()].map(({ now }) => now)]);
    for (const result of results) for (const piece of piecesOf(result)) this.usualResults.add(piece);
    // What the repair itself brings is in many of the new results.
    const changed = this.calls.filter(differs);
    for (const [piece, all] of groupBy(
      changed.flatMap(({ now }) => piecesOf(now)),
      (it) => it,
    ))
      if (all.length > Math.max(MIN_COMMON, changed.length * COMMON_SHARE) && !piece.startsWith("throws "))
        this.usualResults.add(piece);
    this.changedShares = sharesOf(this.calls, wayOf, differs);
    const ofOthers = this.calls.filter(({ after }) => !this.failing.has(after.seed) && after.ending === "returns");
    this.effectShares = sharesOf(
      ofOthers,
      changesOf,
      ({ before }) => before.text !== this.real.get(before.seed)?.before.text,
    );
  }

  /** Of the calls that were derived in the same way, the share whose result the patch changes. */
  shareChanged(seen: Observation): number {
    return this.changedShares.get(wayOf(seen)) ?? 0;
  }

  /** Whether this way of changing the arguments adds one that mostly changes the result of other calls. */
  isTelling(seen: Observation): boolean {
    const isOfArguments = seen.after.changes.every(({ place }) => /^[^/]+(\/=)?$/.test(place));
    return isOfArguments && (this.effectShares.get(changesOf(seen)) ?? 0) > 0.4;
  }

  /** How many pieces of the call the docs show, and no test tries. */
  untestedIn({ after }: Observation): number {
    return [...gramsOf(after.call)].filter((piece) => this.usualCalls.has(piece) && !this.testedCalls.has(piece))
      .length;
  }

  /** How many pieces of the new result the old code never gave, and the call does not hold. */
  surprisesIn({ after, now }: Observation): number {
    if (after.ending !== "returns") return Number(!this.usualResults.has(errorKind(now)));
    const own = gramsOf(after.call);
    return piecesOf(now).filter((piece) => !this.usualResults.has(piece) && !own.has(piece)).length;
  }
}

/** The tests pass with the patch, and the report asks for it, so a change to one of their calls is the repair. */
export function isRepaired(seen: Observation, seeds: readonly Seed[]): boolean {
  return differs(seen) && seeds[seen.after.seed]?.origin !== "docs";
}

function piecesOf(result: string): string[] {
  return result.startsWith("throws ") ? [errorKind(result)] : [...gramsOf(result.slice(0, MAX_CALL_LENGTH))];
}

function changesOf({ after }: Observation): string {
  return after.changes.map(({ how, place }) => `${how} ${place}`).join();
}

function wayOf(seen: Observation): string {
  return `${seen.after.seed} ${changesOf(seen)}`;
}

/** One call alone counts for half. */
function sharesOf(
  calls: readonly Observation[],
  keyOf: (seen: Observation) => string,
  counts: (seen: Observation) => boolean,
): Map<string, number> {
  const groups = [...groupBy(calls, keyOf)];
  return new Map(groups.map(([key, alike]) => [key, alike.filter(counts).length / (alike.length + 1)]));
}
