import { groupBy } from "../../../core/group-by.ts";
import type { CallWriter, TriedCall } from "./call.ts";
import { SeededRandom } from "./random.ts";
import { listTerm, numberTerm, type Slot, slotsIn, type Term, textTerm } from "./terms.ts";
import { A_LIST, A_MAPPING, argumentWays, listWays, mappingWays } from "./vary-collection.ts";
import { numberWays } from "./vary-number.ts";
import { likeWord, textWays, withWord, wordsOf } from "./vary-text.ts";
import type { Vocabulary } from "./vocabulary.ts";
import { type Drawn, drawFrom, EDGE, type Materials, ODD, USUAL, type Ways } from "./ways.ts";

const SHARE_FROM_FAILING = 0.3;
const SHARE_OF_STEPS = 0.12;
const SHARE_RENAMED = 0.04;
const MAX_STEPS = 9;
const MAX_OTHERS = 40;
/** A text can change in many more ways than a flag. */
const WEIGHTS: Partial<Record<Term["kind"], number>> = { text: 6, number: 3, mapping: 3, arguments: 3, list: 2 };

type StepSlot = Slot & { step: number };

/** Makes one small change to a call, out of what the code names and what other calls have in the same place. */
export class Variations {
  readonly random = new SeededRandom();
  private readonly slots = new WeakMap<TriedCall, StepSlot[]>();
  private readonly seen: ReadonlyMap<string, Term[]>;
  private readonly failing: ReadonlyMap<string, Term[]>;
  private readonly laterSteps: ReadonlyMap<string, Term[]>;

  constructor(
    seeds: readonly TriedCall[],
    failing: readonly TriedCall[],
    private readonly vocabulary: Vocabulary,
    private readonly writer: CallWriter,
  ) {
    const byPlace = (calls: readonly TriedCall[]): Map<string, Term[]> => {
      const groups = groupBy(
        calls.flatMap((call) => this.slotsOf(call)),
        ({ place }) => place,
      );
      const distinct = (slots: Slot[]): Term[] => [...new Map(slots.map(({ term }) => [term.source, term])).values()];
      return new Map([...groups].map(([place, slots]) => [place, distinct(slots).slice(0, MAX_OTHERS)]));
    };
    [this.seen, this.failing] = [byPlace(seeds), byPlace(failing)];
    const byMaker = [...groupBy(seeds, makerOf)];
    this.laterSteps = new Map(byMaker.map(([maker, calls]) => [maker, calls.flatMap(({ steps }) => steps.slice(1))]));
  }

  /** Null where the change that was drawn does not fit. */
  of(call: TriedCall): TriedCall | null {
    const { random } = this;
    const slot = random.pick(this.slotsOf(call));
    const share = random.next();
    const changed = (place: string, drawn: Drawn<Term[]>): TriedCall | null =>
      drawn
        ? { ...call, steps: drawn.value, changes: [...call.changes, { how: drawn.how, place, cost: drawn.cost }] }
        : null;
    if (!slot || (call.steps.length > 1 && share < SHARE_OF_STEPS))
      return changed(
        "steps",
        drawFrom(this.stepWays(call), random, (steps) => steps),
      );
    // What sets off the bug, put into a call that tests something else.
    const crossed = random.next() < SHARE_FROM_FAILING ? this.failing.get(slot.place) : undefined;
    const others = crossed ?? this.seen.get(slot.place) ?? [];
    const materials = {
      random,
      vocabulary: this.vocabulary,
      spelling: this.writer.spelling,
      others,
      call: call.steps[slot.step]?.source.replace(/^it\b|darnRef\d+_/g, "") ?? "",
    };
    if (slot.term.kind === "text" && share > 1 - SHARE_RENAMED)
      return changed(slot.place, { how: "everywhere", cost: USUAL, value: renamed(call, slot.term.value, materials) });
    const drawn = this.draw(slot, materials);
    return changed(slot.place, drawn && { ...drawn, value: call.steps.with(slot.step, slot.put(drawn.value)) });
  }

  /** Each slot as often as it is to be drawn. */
  private slotsOf(call: TriedCall): StepSlot[] {
    const slots =
      this.slots.get(call) ??
      call.steps
        .flatMap((term, step) => slotsIn(term, this.vocabulary.fields).map((slot) => ({ ...slot, step })))
        .flatMap((slot) => Array<StepSlot>(WEIGHTS[slot.term.kind] ?? 1).fill(slot));
    this.slots.set(call, slots);
    return slots;
  }

  private draw({ term, place }: Slot, materials: Materials): Drawn<Term> {
    const { random, others, spelling, vocabulary } = materials;
    if (term.kind === "arguments") {
      const parameters = vocabulary.parametersOf(this.writer.labelOf(term.callee));
      return drawFrom(argumentWays(term, parameters, materials), random, (items) => listTerm(term, items));
    }
    const isOwnWay = random.next() > (term.kind === "text" ? 0.15 : 0.25);
    if (isOwnWay && term.kind === "text")
      return drawFrom(textWays(term.value, materials), random, (text) => textTerm(text, term.prefix));
    if (isOwnWay && term.kind === "number") {
      const isWhole = [term, ...others].every((it) => it.kind !== "number" || !/[.e]/.test(it.source));
      const isFloat = term.source.endsWith(".0");
      return drawFrom(numberWays(term.value, isWhole, materials), random, (it) => numberTerm(it, isFloat));
    }
    if (isOwnWay && (term.kind === "list" || term.kind === "mapping")) {
      const ways = term.kind === "list" ? listWays(term, materials) : mappingWays(term, materials);
      return drawFrom(ways, random, (items) => listTerm(term, items));
    }
    if (isOwnWay && term.kind === "flag") {
      const source = term.source === spelling.true ? spelling.false : spelling.true;
      return { how: "flipped", cost: USUAL, value: { kind: "flag", source } };
    }
    // Where callers pass data of their own, or several types, any type is an ordinary input.
    const isFree = /\/[?*]/.test(place) || (this.seen.get(place) ?? []).some(({ kind }) => kind !== term.kind);
    const named = () => random.pick(vocabulary.valuesNamed(place.replace(/.*\//, "")).filter((it) => it !== true));
    const ways: Ways<Term> = {
      borrowed: [USUAL, () => random.pick(others)],
      named: [USUAL, () => named() ?? random.pick(others)],
      retyped: [
        place.endsWith("/?") ? EDGE : ODD - 0.3,
        () => (isFree ? random.pick(anyValues(materials)) : undefined),
      ],
    };
    return drawFrom(ways, random, (value) => value);
  }

  private stepWays(call: TriedCall): Ways<Term[]> {
    const { steps } = call;
    const at = 1 + this.random.below(steps.length - 1);
    const other = this.random.pick(this.laterSteps.get(makerOf(call)) ?? []);
    const inserting = (step: Term | undefined, where: number) =>
      step && steps.length > 1 && steps.length < MAX_STEPS ? steps.toSpliced(where, 0, step) : undefined;
    return {
      again: [EDGE, () => inserting(steps[at], at)],
      before: [EDGE, () => inserting(other, at)],
      after: [EDGE, () => inserting(other, steps.length)],
      instead: [USUAL, () => (other && steps.length > 1 ? steps.with(-1, other) : undefined)],
    };
  }
}

/** A word that two arguments share, such as a key and its use, stays shared. */
function renamed({ steps }: TriedCall, text: string, materials: Materials): Term[] {
  const word = materials.random.pick(wordsOf(text)) ?? "";
  const other = likeWord(word, text, materials) ?? word;
  return steps.map((step) =>
    slotsIn(step, new Set()).reduce((whole, { term }, at) => {
      if (term.kind !== "text" || !term.value.includes(word)) return whole;
      return slotsIn(whole, new Set())[at]?.put(textTerm(withWord(term.value, word, other), term.prefix)) ?? whole;
    }, step),
  );
}

function makerOf({ steps }: TriedCall): string {
  return /darnRef\d+/.exec(steps[0]?.source ?? "")?.[0] ?? "";
}

/** One of each type, and those that a test of truth takes for nothing. */
function anyValues({ spelling }: Materials): Term[] {
  const flags = [spelling.true, spelling.false].map((source): Term => ({ kind: "flag", source }));
  const empty = [listTerm(A_LIST, []), listTerm(A_MAPPING, [])];
  const pair = listTerm(A_LIST, [numberTerm(1), numberTerm(2)]);
  const scalars = [numberTerm(0), numberTerm(1), numberTerm(1.5), textTerm(""), textTerm("a")];
  return [...flags, ...empty, ...scalars, pair, { kind: "null", source: spelling.null }];
}
