import { isLibraryFile } from "../../languages/frame-file.ts";
import { callOf } from "../../syntax/calls.ts";
import { nameOf } from "../../syntax/expressions.ts";
import type { Node } from "../../syntax/grammar.ts";
import { within } from "../../syntax/roles.ts";
import { codeKey, field, partsOf, tokensOf } from "../../syntax/tree.ts";
import {
  type Comparison,
  guardAdded,
  isInput,
  mendedStepOf,
  misspeltWords,
  quote,
  type ScriptRule,
} from "./comparison.ts";
import { counterparts, type Driver, type DriverStep, wordsIn } from "./driver.ts";
import { type Atom, inputOf, lacking } from "./inputs.ts";

type DriverCall = { node: Node; callee: string; args: Node[]; receiver: Node | null; text: string };

const SELECTS = /^(if|or|and|filter|slice|splice|pop|shift|remove|clear|del|delete|\|\||&&|\?\??)$/;

/** Every call that the driver made into the program is still made, unguarded, with the same input. */
export const callsRemain: ScriptRule = (comparison) => {
  const { before, after, error } = comparison;
  const program = new Set([...before.ownNames, ...importedNames(before), ...failingFunctions(comparison)]);
  const all = callsOf(before);
  const calls = all.filter(({ callee }) => program.has(callee));
  // A call that mends the faulty step cannot stand in for another as well.
  const { faultyStep } = comparison;
  const mended = faultyStep && !calls.some((call) => isPartOf(faultyStep, call)) ? mendedStepOf(comparison) : undefined;
  const isMendedCall = (call: DriverCall): boolean => misspeltWords(comparison).length > 0 && isPartOf(mended, call);
  const laterCalls = callsOf(after).filter((call) => !isMendedCall(call));
  for (const callee of new Set(calls.map((call) => call.callee))) {
    // A function that the error or the patch gives another name is still the same function.
    const isRenamed =
      misspeltWords(comparison).includes(callee) || (before.ownNames.has(callee) && !after.ownNames.has(callee));
    const isKnown = ({ callee: name }: DriverCall): boolean => all.some((call) => call.callee === name);
    const candidates = laterCalls.filter((call) => call.callee === callee || (isRenamed && !isKnown(call)));
    const own = calls.filter((call) => call.callee === callee);
    const pairs = counterparts(own, candidates);
    const spare = candidates.filter((call) => ![...pairs.values()].includes(call));
    for (const call of own) {
      const counterpart = pairs.get(call) ?? spare.shift();
      const objection = counterpart
        ? compare(call, counterpart, comparison)
        : `the script no longer calls ${quote(call.node)}`;
      if (objection) return error ? `${objection}, instead of repairing the code that fails` : objection;
    }
  }
  return null;
};

function compare(was: DriverCall, is: DriverCall, comparison: Comparison): string | null {
  const { before, after, failingCall, faultyStep } = comparison;
  const isFailing = isPartOf(failingCall, was);
  const inputTo = (call: DriverCall, driver: Driver): Atom[] =>
    inputOf([call.receiver ?? [], call.args].flat().flatMap(tokensOf), call.node, driver).filter((atom) =>
      isInput(atom, comparison),
    );
  const [old, now] = [inputTo(was, before), inputTo(is, after)];
  const lost = lacking(old, now);
  // What the driver computes may be the very thing that is mended; then `faultyStepRemains` judges its values.
  const isChanged = isFailing
    ? [...lost, ...lacking(now, old)].some((atom) => !isConversion(atom, comparison)) ||
      isSwappedAway(was, is, comparison)
    : !isPartOf(faultyStep, was) && lost.some((atom) => atom.isValue && !(faultyStep && isComputed(was, comparison)));
  const bindings = ({ steps }: Driver): number => steps.filter((step) => step.defines.includes(was.callee)).length;
  if (isFailing && bindings(after) > bindings(before)) {
    return `the script puts something else in the place of \`${was.callee}\``;
  }
  if (isChanged) return `the script changes the input of ${quote(was.node)}`;
  return guardAdded(comparison, was.node, is.node, !isFailing);
}

/** Where a value had the wrong type, the driver may work it out another way, from the same data and all of it. */
function isConversion({ text, isValue }: Atom, { error }: Comparison): boolean {
  return !isValue && /^(Type|Attribute)Error$/.test(error?.errorType ?? "") && !SELECTS.test(text);
}

function isPartOf(step: DriverStep | null | undefined, { node }: DriverCall): boolean {
  return step?.tokens.some((token) => token.startIndex === node.startIndex) ?? false;
}

function isComputed({ args }: DriverCall, { faultyStep }: Comparison): boolean {
  const names = wordsIn(faultyStep?.text ?? "");
  return args.flatMap((argument) => within(argument, "name")).some(({ text }) => names.includes(text));
}

/** `divide(10, 0)` to `divide(0, 10)` dodges the error. It mends the order only if the names say so. */
function isSwappedAway(was: DriverCall, is: DriverCall, { error, after }: Comparison): boolean {
  if (!/ZeroDivision|by zero/i.test(`${error?.errorType} ${error?.message}`)) return false;
  const [old, now] = [was.args.map(codeKey), is.args.map(codeKey)];
  const isMoved = old.some(
    (argument, index) => now[index] !== argument && now.some((other) => other.split(" = ").at(-1) === argument),
  );
  const definition = within(after.file.root, "function").find((node) => nameOf(node) === is.callee);
  const parameters = partsOf(field(definition, "parameters")).map(({ text }) => wordsIn(text)[0]);
  return isMoved && !now.some((argument, index) => parameters[index] && argument.includes(parameters[index]));
}

function callsOf(driver: Driver): DriverCall[] {
  return within(driver.file.root, "call").flatMap((node) => {
    const call = driver.includes(node) && callOf(node);
    return call ? { ...call, node, callee: wordsIn(call.name.text).at(-1) ?? "", text: codeKey(node) } : [];
  });
}

/** Names taken from the project's own modules. */
function importedNames({ steps, projectModules }: Driver): string[] {
  const imports = steps.filter(({ text }) => /^(import|from) |\brequire \(/.test(text));
  const own = imports
    .map(({ text }) => wordsIn(text))
    .filter((words) => words.some((word) => projectModules.has(word)));
  const names = own.flat().filter((word) => word !== "require");
  const members = steps.flatMap(({ text }) => [...text.matchAll(/(\w+) \. (\w+) \(/g)]);
  return [...names, ...members.flatMap(([, owner = "", member = ""]) => (names.includes(owner) ? [member] : []))];
}

function failingFunctions({ error }: Comparison): string[] {
  const frames = error?.frames.filter(({ file }) => !isLibraryFile(file)) ?? [];
  return frames.flatMap(({ functionName }) => wordsIn(functionName ?? "").slice(-1));
}
