import { NAME_PART, type Secrecy, secrecyOf, wordsIn } from "./names.ts";
import { MASK, type SecretSpan, spanOf } from "./spans.ts";
import { hasLettersAndDigits, isPlaceholder, looksMadeUp, looksRandom } from "./values.ts";

/** Whether a word without quotes is known to be a value. In source code it would be the name of a variable. */
export type IsLiteral = (word: string, endsLine: boolean) => boolean;

const MAX_NAME_LENGTH = 80;
const MIN_VALUE_LENGTH = 4;
const NAME_CHARACTER = /[\w-]/;

const CLOSE = /(?:\\?["']\]?)?/.source;
const TYPE = /(?:: ?[&\w][\w.'[\]<>|? ]{0,30}?(?= ?=)| string(?= =)|\[\d*\])?/.source;
const IS = /[ \t]{0,40}(?::=|=>|[=!]==?|[?|]{0,2}=|:-?|\)? ?(?:\|\||\?\?)|(?:\)|(?<=\])) or )[ \t]{0,40}/.source;
const QUOTED = /[bfru@]?(?<quote>"""|'''|\\?["'`])(?<value>(?:(?!\k<quote>)(?:[^\\\n]|\\.)){1,4000})(?:\k<quote>|$)/
  .source;
const BARE = /(?<value>[^\s\0"'`,;&<>(){}[\]\\=|][^\s\0"'`,;&<>(){}[\]\\]{0,4000})(?![^\s\0"'`,;&<>)}\]\\])/.source;
const NEXT_LINE = /\r?\n(?:\d+\|)?[ \t+-]{1,40}/.source;
/** A bracket, a line's end or a constructor before the value. What a call such as `getenv` takes is no value. */
const WRAPPER = `(?:(?![\\w.:]{0,60}(?:[gG]et|[eE]nv|read|load|open|fetch))(?:new )?[\\w.:]{0,60}\\(|\\[)?(?:${NEXT_LINE})?`;
/** The rest of a statement, up to where it gives a default or makes a value. It names nothing else on the way. */
const FURTHER = /[^\n,;]{0,80}?(?:[({]|\|\||\?[?:]|<-|String =?|\b(?:or|BY|by)) ?/.source;
/** A record that has the name in one field and the value in another. */
const OTHER_FIELD = /["'](?:,| ?\{)[^(){}]{0,120}?\b(?:[vV]alue|default)["']?[ \t]{0,20}[:=] ?/.source;
/** What parts a name from its value in a table, in prose, and after YAML's anchor or tag. */
const APART = /(?:(?: for [\w -]{1,30})? is:? |:?\*\*:? |: [&!][!\w-]{1,40} | ?\| |[ \t]{2,40}|\t)`?/.source;
const ELEMENT = `(?:["']?>|</key>(?:${NEXT_LINE}|\\s?)<string>)(?:<!\\[CDATA\\[)?`;
const WORD = /(?<value>[^\s\0"'`,;<>(){}[\]|\\]{1,200})(?![^\s`,;])/.source;
const after = (source: string): RegExp => new RegExp(source, "dmy");

/** What may follow a name, and how the value then stands. A `neighbour` may as well be the next item of a list. */
const FORMS = [
  { stands: "quoted", pattern: after(`${CLOSE}${TYPE}${IS}${QUOTED}`) },
  { stands: "quoted", pattern: after(/>(?<value>[^<>\n]{1,4000})<\//.source) },
  { stands: "quoted", pattern: after(`["'] value=${QUOTED}`) },
  { stands: "neighbour", pattern: after(`(?:\\\\?["'], ?(?:default ?= ?)?|\\(| )${QUOTED}`) },
  { stands: "wrapped", pattern: after(`${CLOSE}${TYPE}${IS}${WRAPPER}${QUOTED}`) },
  {
    stands: "line",
    pattern: after(`(?:["']?${NEXT_LINE}value: ["']?|: [|>]-?${NEXT_LINE})(?<value>[^\\s"']{1,4000})`),
  },
  { stands: "line", pattern: after(/ ?[:=] ?(?<value>[^\s"'`|>]\S{0,4000})(?=[ \t]*$| +#)/.source) },
  { stands: "bare", pattern: after(`${CLOSE}${IS}${BARE}`) },
  { stands: "argument", pattern: after(`(?: is |[ \\0])${BARE}`) },
  { stands: "wrapped", pattern: after(`${OTHER_FIELD}${QUOTED}`) },
  { stands: "wrapped", pattern: after(`${ELEMENT}(?<value>[^<>\\n]{1,4000}?)(?:\\]\\]>)?</`) },
  { stands: "further", pattern: after(`${FURTHER}(?:default ?= ?)?${QUOTED}`) },
  { stands: "further", pattern: after(`${APART}${WORD}`) },
] as const;

/** The values that stand under a secret name: in source, settings, logs, query strings and command lines. */
export function assignedSecrets(text: string, isLiteral: IsLiteral): SecretSpan[] {
  const spans: SecretSpan[] = [];
  let end = 0;
  for (const { index } of text.matchAll(NAME_PART)) {
    if (index < end) continue;
    let start = index;
    while (start > index - MAX_NAME_LENGTH && NAME_CHARACTER.test(text[start - 1] ?? "")) start--;
    for (end = index; NAME_CHARACTER.test(text[end] ?? ""); ) end++;
    const name = text.slice(start, end);
    const secrecy = name.length <= MAX_NAME_LENGTH && !text.startsWith(MASK, start - 1) ? secrecyOf(name) : null;
    const span = secrecy && valueAfter(text, { name, start, end, secrecy }, isLiteral);
    if (!span) continue;
    spans.push(span);
    end = span[1];
  }
  return spans;
}

type Name = { name: string; start: number; end: number; secrecy: NonNullable<Secrecy> };

function valueAfter(text: string, name: Name, isLiteral: IsLiteral): SecretSpan | null {
  for (const { stands, pattern } of FORMS) {
    pattern.lastIndex = name.end;
    const match = pattern.exec(text);
    const value = match?.groups?.value;
    if (!match || !value || !mayBeCredential(value, name)) continue;
    if (STANDS[stands](value, name, text) || isLiteral(value, stands === "line")) return spanOf(match);
  }
  return null;
}

function mayBeCredential(value: string, { name, secrecy }: Name): boolean {
  if (value.length < MIN_VALUE_LENGTH || isPlaceholder(value, name)) return false;
  if (secrecy === "sure") return !isProse(value);
  return /^[\w+/=.:~!@#$%^&*-]+$/.test(value) && (secrecy === "likely" ? looksMadeUp(value) : looksRandom(value));
}

/** A label in any language, a message, or the code between two strings. A passphrase has spaces too, but no capital or punctuation. */
function isProse(value: string): boolean {
  if (/^[\p{L}\p{M}]+$/u.test(value) && /\P{ASCII}/u.test(value)) return true;
  return /\s/.test(value) && (!/^[a-z\d]+(?: [a-z\d]+){2,}$/.test(value) || /pass|secret|token|key|the /.test(value));
}

const STANDS: Record<(typeof FORMS)[number]["stands"], (value: string, name: Name, text: string) => boolean> = {
  quoted: (value, { start, end }, text) => hasLettersAndDigits(value) || !isBranchOfChoice(text, start, end),
  neighbour: (value, name, text) =>
    isUnlikeCode(value, name) || (name.secrecy === "sure" && TAKES_A_VALUE.test(before(text, name))),
  wrapped: looksMadeUp,
  further: (value, { secrecy }) => secrecy === "sure" && looksMadeUp(value) && !/^[A-Z\d]+(?:_[A-Z\d]+)+$/.test(value),
  line: (value, name, text) => {
    if (/["'`]|\\[nrt]|[&;]\w+=|[,;]$/.test(value)) return false;
    if (!/[(){}[\];,]/.test(value)) return isUnlikeCode(value, name);
    return !/^[\w.]*[([{]|^[\w.]*[)\]}]+$/.test(value) && looksMadeUp(value) && isInShellLine(value, name, text);
  },
  bare: (value, name, text) => isUnlikeCode(value, name) || isInShellLine(value, name, text),
  argument: (value, name, text) =>
    name.name.startsWith("--")
      ? !value.startsWith("-") && (text[name.end] === "\0" || /[\d@!#%^*]/.test(value) || looksRandom(value))
      : name.secrecy === "sure" && (/\b(?:ENV|login \S+) $/.test(before(text, name)) || looksMadeUp(value)),
};

/** A variable's default, and a constant that is made by a call. */
const TAKES_A_VALUE = /(?:(?:getenv|environ\.get|setdefault|env|define)\(["']|#define )$/i;

function before(text: string, { start }: Name): string {
  return text.slice(Math.max(0, start - 40), start);
}

/** As in `isHidden ? "password" : "plain"`. */
function isBranchOfChoice(text: string, start: number, end: number): boolean {
  return /\? ["'`]?$/.test(text.slice(Math.max(0, start - 3), start)) && /^["'`]? :/.test(text.slice(end, end + 3));
}

/** `DB_PASSWORD=swordfish`, `--password=swordfish` and `;Password=swordfish` assign no variable. */
function isInShellLine(value: string, name: Name, text: string): boolean {
  const isTight = text.startsWith(`=${value}`, name.end) || text.startsWith(`:-${value}`, name.end);
  const isShell = /^--|^-D|^[A-Z\d_]+$/.test(name.name) || /[;?&]$/.test(before(text, name));
  return isTight && isShell && !/^[A-Z_]+$|^[A-Za-z_]\w*(?:\.\w+)+$/.test(value);
}

/** Whether a word could not well be a variable, a type or a number. */
function isUnlikeCode(value: string, { name }: Name): boolean {
  if (looksRandom(value)) return true;
  if (/^0x[\da-f]+$/i.test(value)) return false;
  if (/^[*&!@$:-]{0,2}[A-Za-z_][\w$]*(?:(?:\??\.|->|::)[A-Za-z_]\w*)*[!?.:]?$/.test(value)) {
    const isShared = (word: string): boolean => word.length > 1 && wordsIn(value).includes(word);
    const isNamedAfterIt = wordsIn(name).some(isShared) && !/\d{3}/.test(value);
    return looksMadeUp(value) && !/[.>:]/.test(value) && !isNamedAfterIt;
  }
  return value.length >= 6 && !/\s/.test(value) && (hasLettersAndDigits(value) || /\w[@#!$%^]\w|\w-\w+-\w/.test(value));
}
