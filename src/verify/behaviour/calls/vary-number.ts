import { EDGE, type Materials, USUAL, type Ways } from "./ways.ts";

/** Above this, and above its own size, a number is a count that would only take time. */
const LARGE = 1e5;

/** `isWhole` where no caller passes a fraction. */
export function numberWays(value: number, isWhole: boolean, { random, vocabulary }: Materials): Ways<number> {
  const sign = value < 0 ? -1 : 1;
  const bounded = (number: number): number | undefined => {
    const fitted = isWhole ? Math.trunc(number) : Number(number.toPrecision(12));
    const isSafe = Number.isFinite(fitted) && Math.abs(fitted) <= Math.max(LARGE, value * value);
    return isSafe ? fitted || 0 : undefined;
  };
  const around = (edge: number) => bounded(sign * (edge + random.pick(isWhole ? [-1, 0, 1] : [-1, -0.01, 0, 0.5, 1])));
  return {
    step: [USUAL, () => bounded(value + random.pick([-3, -2, -1, 1, 2, 3, 10, 100]))],
    small: [USUAL, () => sign * (1 + random.below(random.pick([3, 12, 60])))],
    scale: [USUAL, () => bounded(value * random.pick([2, 0.5, 10, 0.1, 100, 1000, 0.001, 1e6]))],
    any: [USUAL, () => bounded(sign * Math.round(random.next() * 10 ** random.pick([2, 3, 4, 6])))],
    zero: [EDGE, () => 0],
    negated: [EDGE + 0.2, () => -value || -1],
    fraction: [
      isWhole ? EDGE + 0.4 : USUAL,
      () => random.pick([value + sign / 2, sign / 2, value + sign / 4, sign / 20]),
    ],
    round: [EDGE, () => around(random.pick([10, 60, 100, 1000, 1024, 1e6]))],
    named: [EDGE, () => around(random.pick(vocabulary.numbers) ?? 1)],
  };
}
