import type { Rewrite } from "../../../syntax/rewrite.ts";

// How other languages say what JavaScript says.

export const FOREIGN_NAMES: readonly Rewrite[] = [
  ["True", { true: 0.2 }],
  ["False", { false: 0.2 }],
  ["None|nil", { null: 0.2 }],
  ["self", { this: 0.2 }],
  ["print", { "console.log": 0.2 }],
  ["str", { String: 0.2 }],
  ["int", { parseInt: 0.2 }],
  ["float", { parseFloat: 0.2 }],
  ["$f", { "Math.$f": 0.2 }, { where: { f: /^(abs|max|min|round|floor|ceil|sqrt|pow)$/ } }],
];

export const FOREIGN_MEMBERS: readonly Rewrite[] = [
  ["append|add", { push: 0.5 }],
  ["push", { add: 0.5 }],
  ["popleft", { shift: 0.5 }],
  ["remove", { delete: 0.5 }],
  ["contains", { includes: 0.5, has: 1.3 }],
  ["includes", { has: 0.5 }],
  ["has", { includes: 0.5 }],
  ["index", { indexOf: 0.5 }],
  ["put", { set: 0.5 }],
  ["upper", { toUpperCase: 0.5 }],
  ["lower", { toLowerCase: 0.5 }],
  ["strip", { trim: 0.5 }],
  ["lstrip", { trimStart: 0.5 }],
  ["rstrip", { trimEnd: 0.5 }],
  ["any", { some: 0.5 }],
  ["all", { every: 0.5 }],
  ["each", { forEach: 0.5 }],
  ["loads", { parse: 0.5 }],
  ["dumps", { stringify: 0.5 }],
  ["print|println", { log: 0.5 }],
  ["$x.extend($y)", { "$x.push(...$y)": 0.5 }],
  ["$x.length|size()", { "$x.length": 0.5, "$x.size": 1.3 }],
  ["$x.len|count()", { "$x.length": 0.5 }],
  ["$x.isEmpty()", { "$x.length === 0": 0.5 }],
  ["$x.has($y)", { "$y in $x": 1.3 }],
  ["$x.equals($y)", { "$x === $y": 0.5 }],
  ["$x.get($y)", { "$x[$y]": 0.5 }],
  ["$x.$f()", { "Object.$f($x)": 0.5 }, { where: { f: /^(keys|values|entries)$/ } }],
  ["$x.items()", { "Object.entries($x)": 0.5 }],
  ["$x.$f", { "[...$x].$f": 0.5 }, { where: { f: /^(reverse|map|filter)$/ } }],
  ["$x.forEach", { "Object.values($x).forEach": 0.5 }],
];

const KEYWORD = { mistake: "a wrong keyword" };

export const FOREIGN_SYNTAX: readonly Rewrite[] = [
  ["->", { "=>": 0.6 }],
  ["#", { "//": 0.6 }],
  [";", { ",": 1.8 }],
  [",", { ";": 1.8 }],
  ["elif|elseif|elsif", { "else if": 0.3 }, KEYWORD],
  ["else (", { "else if (": 0.3 }, KEYWORD],
  ["def|func|fn", { function: 0.3 }, KEYWORD],
  ["and", { "&&": 0.3 }, KEYWORD],
  ["or", { "||": 0.3 }, KEYWORD],
  ["not $x", { "!$x": 0.3 }, KEYWORD],
  ["int|float|double|string $x", { "let $x": 0.3 }, { ...KEYWORD, where: { x: /^\w/ } }],
  ["except", { catch: 0.3 }, KEYWORD],
  ["raise", { throw: 0.3 }, KEYWORD],
  ["$if $$test {\n", { "$if ($$test) {": 0.3 }, { ...KEYWORD, where: { if: /^(if|while)$/, test: /^[^(]/ } }],
  ["\nfunction $f(", { "$f(": 0.3 }, KEYWORD],
];
