import { type FileLine, placeOf, type WatchedFrame } from "../../core/diagnosis.ts";
import { listOf } from "../../core/text.ts";
import type { Snapshot } from "../../workspace/snapshot.ts";
import { type Clue, NO_CLUES, type PartialDiagnosis } from "../clue.ts";
import { SourceLines } from "../source-lines.ts";
import { placesIn, type Spectrum } from "./spectra.ts";

/** Loops that end by a condition. One over a collection is seldom the one that never ends. */
const OPEN_LOOP = /^\s*(?:\} )?(?:while\b|do\b|for \([^;]*;)/;
const WEIGHTS = { stuck: 1, repeated: 0.5, caller: 0.3 };

/** Where a check that hangs is spinning or waiting. */
export function explainStall(
  snapshot: Snapshot,
  repeating: Spectrum,
  frames: readonly WatchedFrame[],
): PartialDiagnosis {
  const [innermost, ...callers] = frames;
  if (!innermost) return NO_CLUES;
  const source = new SourceLines(snapshot);
  const repeated = placesIn([repeating]);
  // V8 counts the body of a loop and not its head, so the line above is looked at too.
  const loops = repeated.flatMap((place) => {
    const head = [place, { ...place, line: place.line - 1 }].find((each) => OPEN_LOOP.test(source.at(each)));
    return head ? [head] : [];
  });
  const distinctLoops = [...new Map(loops.map((place) => [placeOf(place), place])).values()];

  const cluesAt = (places: readonly FileLine[], weight: number, why: string): Clue[] =>
    places.filter(({ file }) => snapshot.files.has(file)).map(({ file, line }) => ({ file, line, weight, why: [why] }));
  const clues = [
    ...cluesAt(distinctLoops, WEIGHTS.stuck, "this loop is still turning when the check hangs"),
    ...cluesAt(repeated.length === 0 ? [innermost] : [], WEIGHTS.stuck, "the check hangs here"),
    ...cluesAt(repeated, WEIGHTS.repeated, "runs again and again when the check hangs"),
    ...cluesAt(callers, WEIGHTS.caller, "calls the code that hangs"),
  ];
  const doing = repeated.length > 0 ? `repeating ${listOf(repeated.map(placeOf), 12)}` : "running no further line";
  return { clues, notes: [{ title: "Where it hangs", text: `At ${placeOf(innermost)}, ${doing}` }] };
}
