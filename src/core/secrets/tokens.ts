import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { type SecretSpan, spanOf } from "./spans.ts";
import { looksRandom } from "./values.ts";

/** What secretlint lacks, or knows only at one length. A log may have cut a key short. */
const MORE_TOKENS = [
  /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{16,}|sk-[A-Za-z\d]{32,}/,
  /ghs_[\w.-]{29,}[\w-]|gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{22,}|gl(?:pat|rt|dt|ptt)-[\w.-]{19,}[\w-]/,
  /(?:AKIA|ASIA)[A-Z\d]{16}(?![A-Za-z\d])|AIza[\w-]{35}|GOCSPX-[\w-]{20,}|ya29\.[\w-]{20,}/,
  /[sr]k_(?:live|test)_\w{16,}|whsec_\w{24,}|hf_[A-Za-z\d]{34}|pypi-AgE[\w-]{40,}|do[opr]_v1_[a-f\d]{64}/,
  /eyJ[\w-]{10,2000}\.eyJ[\w-]{10,}\.[\w-]{10,}|(?:bot)?\d{8,10}:AA[\w-]{33}/,
  /AGE-SECRET-KEY-1[A-Z\d]{40,}/,
  // A private key's file in base64, as Kubernetes and CI variables hold it.
  /LS0tLS1CRUdJTi(?=[A-Za-z\d]{0,16}(?:UFJJVkFU|BSSVZBVE|QUklWQVRF))[A-Za-z\d+/]{40,}=*/,
];
/** A key begins a word, or follows an escape in a logged string or URL. */
const WORD_START = /(?:(?<![A-Za-z\d])|(?<=\\[nrt]|%[\dA-F]{2}))/;
const TOKEN = new RegExp(`${WORD_START.source}(?:${MORE_TOKENS.map(({ source }) => source).join("|")})`, "g");

/** How most makers shape a key: a short prefix and a long random word. An id's is shorter, and a hash has one case. */
const PREFIXED =
  /(?<![\w/.]|[\w+/-][+-])(?!sha|md5)[a-z][a-z\d]{1,9}(?:[_-][a-z]{2,10}){0,2}[_-](?<rest>[A-Za-z\d]{32,})(?![\w+/-]|\.\w)/g;

/** These need a whole file, or would mask a whole address or key. darn's own rules cover what they find. */
const LEFT_OUT = /-(?:aws|gcp|basicauth|database-connection-string|privatekey|filter-comments)$/;
/** Only such words are worth the scanner's time, and most texts have none. */
const LONG_WORD = /(?<![\w+/.:=-])[\w+/.:=-]{20,}/g;
const UNLIKE_A_NAME = /[A-Za-z]\d+[A-Za-z]|[A-Za-z\d]{20}|\d{9}/;

type Scanner = { file?(source: { content: string; filePath: string }): void };
type TokenRule = { meta: { id: string }; create(context: unknown, options: object): Scanner };

let scanners: Scanner[] | undefined;
let reported: SecretSpan[] = [];

/** Keys that say what they are by how they begin. */
export function tokensIn(text: string): SecretSpan[] {
  return [...text.matchAll(LONG_WORD)].flatMap(({ index, 0: word }) => {
    if (!UNLIKE_A_NAME.test(word)) return [];
    // The escape before a word may have taken its first characters.
    const lead = text[index - 1] === "\\" ? 1 : text[index - 1] === "%" ? 2 : 0;
    const content = word.slice(lead);
    const prefixed = [...content.matchAll(PREFIXED)].filter(({ groups }) => isBase62(groups?.rest ?? ""));
    const spans = [...[...content.matchAll(TOKEN), ...prefixed].map(spanOf), ...scan(content)];
    return spans.map(([start, end]): SecretSpan => [index + lead + start, index + lead + end]);
  });
}

function isBase62(word: string): boolean {
  return [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(word)) && looksRandom(word);
}

/** secretlint's engine is asynchronous and obeys comments that switch it off, so its rules are called directly. */
function scan(content: string): SecretSpan[] {
  const context = {
    createTranslator: () => () => "",
    report: ({ range }: { range: SecretSpan }) => reported.push(range),
  };
  scanners ??= (rules as TokenRule[])
    .filter(({ meta }) => !LEFT_OUT.test(meta.id))
    .map((rule) => rule.create(context, {}));
  reported = [];
  for (const scanner of scanners) scanner.file?.({ content, filePath: "text" });
  return reported;
}
