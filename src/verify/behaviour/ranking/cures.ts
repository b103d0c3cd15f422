import { groupBy } from "../../../core/group-by.ts";
import { isNothing, type Observation } from "../observation.ts";
import type { CallSource } from "../records.ts";
import { editedLength, overlapOf } from "./shapes.ts";
import type { Survey } from "./survey.ts";
import type { Symptom } from "./symptom.ts";

/** What a wholly different path weighs, in unusual pieces of a call. */
const PER_OTHER_PATH = 8;

/**
 * The calls that one change takes out of the bug's reach, as dropping the sign does for `-3 days`. The nearest come
 * first. Garbage, or a call that does much less, escapes the bug too, so only the most alike count.
 */
export function curesOf(symptom: Symptom, survey: Survey): Observation[] {
  const { call: own, source, after } = symptom.failing;
  const escaping = survey.calls.filter(
    (seen) =>
      seen.call.seed === own.seed &&
      seen.call.shows === own.shows &&
      seen.call.changes.length === 1 &&
      isSound(seen, symptom),
  );
  const strayed = (seen: Observation): number =>
    survey.odditiesIn(seen) +
    Math.round(PER_OTHER_PATH * (1 - overlapOf(new Set(after.path), new Set(seen.after.path))));
  const groups = groupBy(escaping, strayed);
  const distance = (seen: Observation): number => editedLength(textOf(source), textOf(seen.source));
  return (groups.get(Math.min(...groups.keys())) ?? []).sort((one, other) => distance(one) - distance(other));
}

/** Whether a call works with the patch as it did without. */
export function isSound({ after, was, now }: Pick<Observation, "after" | "was" | "now">, symptom: Symptom): boolean {
  return after.ending === "returns" && was === now && !symptom.showsIn(now) && !isNothing(now);
}

export function textOf({ setUp, call }: CallSource): string {
  return `${setUp}\0${call}`;
}
