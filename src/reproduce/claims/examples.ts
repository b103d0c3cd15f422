import { unique } from "../../core/text.ts";
import { isInterpreter } from "../../languages/index.ts";
import { tokenize } from "../../languages/tokens.ts";
import type { Constant } from "../../syntax/constants.ts";
import { bracketedAt, literalsOf, nestingOf, shapeOf, statementsOf, type Token } from "../../syntax/tokens.ts";
import type { Passage } from "./passages.ts";
import { ERROR_LINE, headingOf, saysExpected } from "./results.ts";

/** An input that a report gives. */
export type Example = {
  text: string;
  values: Constant[];
  /** Those of `values` that are plain arguments of a call, and no options or parts of one. */
  plain?: Constant[];
  /** The project's function that a sentence calls with it. */
  callee?: string;
};

/** What tells a report's own code from the project's, and the project's names from any others. */
export type ProjectCode = {
  holds(text: string): boolean;
  defines(name: string): boolean;
  /** Whether anything but its definition names it, or a decorator may hand it on. */
  uses(name: string): boolean;
  hasFile(word: string): boolean;
};

const TAKES_NO_INPUT =
  /^(require|import|print\w*|log|puts|echo|if|for|while|switch|return|assert\w*|expect|it|test|describe|open|sleep|seed|exit|range|\w*(Error|Exception))$/i;
const DEFINITION = /^\s*(?:(?:export|async|pub|local) )*(?:def|function|func|fn|sub|class) (?!main\b|test)/i;
const NOTHING = /^(None|null|nil)$/;
const CONSTANT = /^(true|false|undefined|new|NaN)$/i;
/** A path or an address names what is on the reporter's machine, and dots stand for what was left out. */
const NOT_AT_HAND =
  /^(~|[A-Z]:\\|\/(home|Users|tmp|var|mnt)\/)|^[\w./-]+\.(csv|txt|json|ya?ml|xlsx?|pdf|png|jpg|log|db)$|\.\.\.|…|^<[\w -]+>$/;
const IN_WORDS =
  /\b(?:input|given|pass(?:ing|ed)?|enter(?:ing|ed)?|call(?:ing|ed)? \S+ with)(?: (?:is|of|in|the|string|value|text|number))*:? `?("[^"\n]+"|'[^'\n]+'|-?\d+(?:\.\d+)?(?=`|[,;]|\.?$| (?:to|as|it|I|the|gives|returns)\b))/g;

export function examplesIn(passages: readonly Passage[], project: ProjectCode): Example[] {
  const given = passages.filter(
    (passage) => passage.kind === "prose" || !headingOf(passage) || /^(>>>|\$) /m.test(passage.text),
  );
  const read = ({ kind, text }: Passage): Example[] => {
    const commands = commandsIn(text, project);
    if (kind === "block") return [...commands, ...callsIn(ownCodeIn(text, project), project, false)];
    const words = text.split(ERROR_LINE)[0] ?? "";
    const quoted = Array.from(words.matchAll(IN_WORDS), ([, text = ""]) => text);
    const phrases = quoted.map((text) => ({ text, values: valuesOf(tokenize(text, null)) }));
    return [...commands, ...phrases, ...callsIn(words.replaceAll("`", " "), project, true)];
  };
  const examplesOf = (some: readonly Passage[]): Example[] =>
    some.flatMap(read).filter(({ values }) => values.length > 0);
  // Where a sentence says what one input should give, the others are there for comparison or to set it up.
  const subjects = examplesOf(given.filter(({ kind, text }) => kind === "prose" && saysExpected(text)));
  return subjects.length > 0 ? subjects : examplesOf(given);
}

/** The literals among some tokens, with `[]` for an empty collection and `null` for any spelling of nothing. */
export function valuesOf(tokens: readonly Token[]): Constant[] {
  const empty = tokens.flatMap(({ text, kind }, at) => {
    if (kind === "word" && NOTHING.test(text)) return ["null"];
    return /^(\[\]|\{\})$/.test(text + tokens[at + 1]?.text) ? ["[]"] : [];
  });
  // A test may build the data that the report spells as JSON.
  const opened = literalsOf(tokens).flatMap((value) =>
    /^\s*(\{\s*"|\[\s*["{\d])/.test(String(value)) ? valuesOf(tokenize(String(value), null)) : value,
  );
  return unique([...opened, ...empty]);
}

/** A block without the functions that it defines or quotes: their constants are no input. */
function ownCodeIn(block: string, project: ProjectCode): string {
  let depth = Number.POSITIVE_INFINITY;
  const lines = block.split("\n").map((line) => line.replace(/^\s*(>>>|\.\.\.|In \[\d+\]:) /, ""));
  return lines
    .filter((line) => {
      const indent = line.search(/\S/);
      if (indent === -1 || indent > depth) return false;
      depth = DEFINITION.test(line) ? indent : Number.POSITIVE_INFINITY;
      return !DEFINITION.test(line) && !ERROR_LINE.test(line) && !(/\(.*\)/.test(line) && project.holds(line.trim()));
    })
    .join("\n");
}

function callsIn(code: string, project: ProjectCode, isSentence: boolean): Example[] {
  const tokens = tokenize(code, isSentence ? null : "snippet.php");
  const bound = new Map<string, Token[]>();
  for (const statement of statementsOf(tokens)) {
    const at = statement.findIndex(({ text }) => text === "=");
    if (at < 1 || statement.slice(0, at).some(({ text }) => text === "(")) continue;
    const isImport = /^(require|import)\b/.test(shapeOf(statement.slice(at + 1)));
    for (const { text, kind } of statement.slice(0, at))
      if (kind === "word") bound.set(text, isImport ? [] : statement.slice(at + 1));
  }
  return tokens.flatMap((name, at): Example[] => {
    const bracket = tokens[at + 1];
    if (name.kind !== "word" || bracket?.text !== "(" || bracket.start !== name.start + name.text.length) return [];
    const isDefined = project.defines(name.text);
    if (TAKES_NO_INPUT.test(name.text) || !(isDefined || bound.has(name.text) || bound.has(tokens[at - 2]?.text ?? "")))
      return [];
    const inside = bracketedAt(tokens, at + 1);
    const isVariable = ({ kind, text }: Token, index: number): boolean =>
      kind === "word" && !NOTHING.test(text) && !CONSTANT.test(text) && !/^[=:(.]$/.test(inside[index + 1]?.text ?? "");
    const variables = inside.filter(isVariable);
    // `round(x, 2)` in a sentence is a piece of code that it talks about.
    if (isSentence && variables.length > 0) return [];
    const values = valuesOf([...inside, ...variables.flatMap(({ text }) => bound.get(text) ?? [])]).filter(isAtHand);
    const plain = plainArguments(inside).filter((value) => values.includes(value));
    const last = inside.at(-1) ?? bracket;
    const text = `${code.slice(name.start, last.start + last.text.length)})`;
    return [{ text, values, plain, ...(isSentence && isDefined && { callee: name.text }) }];
  });
}

function plainArguments(inside: readonly Token[]): Constant[] {
  let depth = 0;
  const isEdge = (at: number): boolean => (inside[at]?.text ?? ",") === ",";
  return inside.flatMap((token, at) => {
    depth += nestingOf(token);
    return depth === 0 && isEdge(at - 1) && isEdge(at + 1) ? (token.value ?? []) : [];
  });
}

/** The arguments of a command that starts one of the project's files. */
function commandsIn(text: string, project: ProjectCode): Example[] {
  return [...text.matchAll(/^\s*\$ (.+)|`([^`\n]+)`/gm)].flatMap(([, typed, quoted]) => {
    const line = (typed ?? quoted ?? "").split(/ [|<>&]/)[0] ?? "";
    const [, interpreter, program = "", rest = ""] = /^(?:(?=\.\/)|(\S+) )(\S+) (.+)/.exec(line) ?? [];
    if (!program || (interpreter && !isInterpreter(interpreter)) || !project.hasFile(program)) return [];
    const words = (rest.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/, "$2"));
    return [{ text: line, values: words.filter(isAtHand) }];
  });
}

function isAtHand(value: Constant): boolean {
  return !NOT_AT_HAND.test(String(value));
}
