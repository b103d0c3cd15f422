const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;

/** How much it tells that a text holds a term which `holders` of `total` texts hold. Always above zero. */
export function rarity(holders: number, total: number): number {
  return Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
}

/** What `count` uses of a term are worth, from 0 to 1, in a text of `relativeLength` times the usual length. */
export function saturated(count: number, relativeLength = 1): number {
  return count / (count + SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relativeLength));
}
