import { distance } from "fastest-levenshtein";
import { guardAdded, isInput, mendedStepOf, misspeltWords, quote, type ScriptRule } from "./comparison.ts";
import { counterparts, type Driver, type DriverStep } from "./driver.ts";
import { type Atom, atomsOf, definersOf, inputOf, isBlank, lacking } from "./inputs.ts";

/** Where the fault is in the driver's own code, that code may be mended, but not dropped, caught or fed other data. */
export const faultyStepRemains: ScriptRule = (comparison) => {
  const { before, after, faultyStep: was } = comparison;
  // A failed assertion has a stricter rule of its own, and a failed import has no input.
  if (!was || /^(import|from|assert)\b/.test(was.text)) return null;
  const is = mendedStepOf(comparison);
  if (!is) return `the script no longer runs ${quote(was.node)}`;

  const misspelt = misspeltWords(comparison);
  const isMisspelt = ({ text }: Atom): boolean =>
    misspelt.some((word) => word === text || (text.length > 3 && distance(word, text) <= 2));
  const valuesOf = ({ tokens, node }: DriverStep, driver: Driver): Atom[] =>
    inputOf(tokens, node, driver).filter((atom) => atom.isValue && isInput(atom, comparison));
  const lost = lacking(valuesOf(was, before), valuesOf(is, after), (atom) => (isBlank(atom) ? "" : atom.text));

  const definers = definersOf(was.tokens, was.node, before);
  const variables = definers.flatMap((step) => step.defines);
  const kept = new Set(counterparts(before.steps, after.steps).values());
  const feedsData = (step: DriverStep): boolean =>
    !kept.has(step) &&
    step.defines.some((name) => variables.includes(name)) &&
    atomsOf(step.tokens).some((atom) => atom.isValue && !isBlank(atom) && !misspelt.includes(atom.text)) &&
    !step.text.includes(" += 1");
  const laterDefiners = definersOf(is.tokens, is.node, after);
  const isCutOff = definers.length > 0 && laterDefiners.length === 0;
  const isFed = misspelt.length === 0 && laterDefiners.some(feedsData);
  if (isCutOff || isFed || !lost.every(isMisspelt)) return `the script changes the input of ${quote(was.node)}`;
  return guardAdded(comparison, was.node, is.node, true);
};
