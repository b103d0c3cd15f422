import type { Vocabulary } from "../calls/vocabulary.ts";
import { differs, type Observation, observe, type ReplayedPair } from "../observation.ts";
import { errorKind, gramsOf } from "./shapes.ts";
import { Symptom } from "./symptom.ts";

const MAX_CALL_LENGTH = 600;
const MAX_SYMPTOMS = 12;

/** All the replayed calls, and what is usual among them. */
export class Survey {
  /** Those that are short enough to show, in the order in which they were made. */
  readonly calls: Observation[] = [];
  readonly real: readonly Observation[];
  /** By seed, for the real calls that the patch repairs. */
  readonly symptoms: ReadonlyMap<number, Symptom>;
  /** The pieces that real calls are made of. */
  private readonly usualCalls: ReadonlySet<string>;
  /** The pieces of what the old code gave, and of the repaired results. */
  private readonly usualResults = new Set<string>();
  private readonly results = new Set<string>();

  constructor(
    pairs: readonly ReplayedPair[],
    readonly vocabulary: Vocabulary,
  ) {
    this.real = pairs.filter(({ call }) => call.changes.length === 0).map((pair) => observe(pair));
    const failing = this.real.filter(isRepaired);
    this.symptoms = new Map(failing.map((seen) => [seen.call.seed, new Symptom(seen, this.real)]));
    const texts = [
      ...this.real.map(({ source }) => source.setUp + source.call),
      ...vocabulary.samples.map((text) => `"${text}"`),
    ];
    this.usualCalls = new Set(texts.flatMap((text) => [...gramsOf(text)]));
    for (const { now } of failing) this.noteResult(now);
    this.add(pairs);
  }

  add(pairs: readonly ReplayedPair[]): void {
    for (const pair of pairs.filter(({ source }) => source.setUp.length + source.call.length <= MAX_CALL_LENGTH)) {
      const seen = observe(pair, this.symptoms.get(pair.call.seed)?.failing.part);
      this.calls.push(seen);
      this.noteResult(seen.was);
    }
  }

  /** Those to compare a call with: its own seed's, or else the first few. */
  symptomsFor({ call }: Observation): Symptom[] {
    const own = this.symptoms.get(call.seed);
    return own ? [own] : [...this.symptoms.values()].slice(0, MAX_SYMPTOMS);
  }

  /** How many pieces of the call no real one has. */
  odditiesIn({ source }: Observation): number {
    return [...gramsOf(source.setUp + source.call)].filter((piece) => !this.usualCalls.has(piece)).length;
  }

  /** How many pieces of the new result the old code never gave, and the call does not hold. */
  surprisesIn({ source, now }: Observation): number {
    const own = gramsOf(source.setUp + source.call);
    return piecesOf(now).filter((piece) => !this.usualResults.has(piece) && !own.has(piece)).length;
  }

  private noteResult(result: string): void {
    if (this.results.size === this.results.add(result).size) return;
    for (const piece of piecesOf(result)) this.usualResults.add(piece);
  }
}

/** The tests pass with the patch, and the report asks for it, so a change to one of their calls is the repair. */
export function isRepaired(seen: Observation): boolean {
  return differs(seen) && seen.call.origin !== "docs";
}

function piecesOf(result: string): string[] {
  return result.startsWith("throws ") ? [errorKind(result)] : [...gramsOf(result)];
}
