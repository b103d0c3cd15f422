import type { Node } from "../../syntax/grammar.ts";
import { ancestorsOf, fieldText, nodesOfType } from "../../syntax/tree.ts";

const TEST = /(^|\.)(Test|ParameterizedTest|RepeatedTest)$/;
const EXCUSED = /(^|\.)(Ignore|Disabled\w*|Enabled\w+)$/;

export function definedTests(root: Node): string[] {
  return nodesOfType(root, ["method_declaration"])
    .filter((method) => annotationsOf(method).some((name) => TEST.test(name)) || isJunit3Test(method))
    .filter((method) => ![method, ...ancestorsOf(method)].flatMap(annotationsOf).some((name) => EXCUSED.test(name)))
    .filter((method) => !nodesOfType(method, ["method_invocation"]).some(isAssumption))
    .map((method) => fieldText(method, "name"));
}

function isJunit3Test(method: Node): boolean {
  const owner = method.parent?.parent;
  return /^test/.test(fieldText(method, "name")) && !!owner && /\bTestCase$/.test(fieldText(owner, "superclass"));
}

function isAssumption(call: Node): boolean {
  return /^assume[A-Z]/.test(fieldText(call, "name"));
}

function annotationsOf(declaration: Node): string[] {
  const modifiers = declaration.firstNamedChild;
  return modifiers?.type === "modifiers" ? modifiers.namedChildren.map((child) => fieldText(child, "name")) : [];
}
