import { type SecretSpan, spanOf } from "./spans.ts";
import { hasLettersAndDigits, isPlaceholder, looksMadeUp, looksRandom } from "./values.ts";

type Carrier = { pattern: RegExp; isSecret(value: string, user?: string): boolean };

/** `postgres:postgres@` is a default that everyone knows, and masking it would hide a word. */
const isPassword = (value: string, user?: string): boolean => value.length >= 3 && value !== user;
const isMixed = (value: string): boolean => hasLettersAndDigits(value) || looksRandom(value);

const isUserAndPassword = (base64: string): boolean =>
  /^[^\p{C}\uFFFD:]+:[^\p{C}\uFFFD]+$/u.test(Buffer.from(base64, "base64").toString());

/** In a shell's line, which may be continued, in darn's joined words, and in a list in source code. */
const BETWEEN_WORDS = /(?:[ \0]|["'], ?["'])/.source;

function onCommandLine(program: string, flag: string, lead = ""): Carrier {
  const upToFlag = `\\b(?:${program})(?=${BETWEEN_WORDS})(?:(?! && )[^\\n]|(?<=\\\\\\r?)\\n){0,500}?`;
  const value = `(?:${BETWEEN_WORDS}|=)?["']?${lead}(?<value>[^\\s\\0"']{1,200})`;
  return { pattern: new RegExp(`${upToFlag}${BETWEEN_WORDS}(?:${flag})${value}`, "dg"), isSecret: isPassword };
}

/** Places that hold a credential although nothing names it. */
const CARRIERS: readonly Carrier[] = [
  // An address's password, and a token in the place of its user.
  {
    pattern:
      /:\\?\/\\?\/(?<user>[^\s\0/:"'`<>]{0,200}):(?!\d+[/?#])(?<value>[^\s\0/"'`<>]{1,500}(?=@\/|@[\w.-]{1,200}(?![\w.-]|\/[^\s\0@/]{0,50}@))|[^\s\0/"'`<>$]{1,100}(?:\/[^\s\0"'`<>@/]{1,100}){0,3})@(?=[\w[${%/])/dg,
    isSecret: isPassword,
  },
  { pattern: /:\/\/(?<value>[\w.-]{16,500})(?::[\w-]{0,20})?@/dg, isSecret: looksRandom },
  { pattern: /:(?<value>[^\s\0:"'`]{1,200})@(?:tcp|unix)\(/dg, isSecret: isPassword },
  {
    pattern: /\b(?:oracle:\w{1,10}:|sqlplus[ \0](?:-\w{1,10}[ \0])?)(?<user>\w{1,100})\/(?<value>[^\s\0"'`]{1,200})@/dg,
    isSecret: isPassword,
  },
  { pattern: /\/(?:webhooks?|hooks)\/(?:[\w-]{1,40}\/){0,3}(?<value>[\w-]{20,200})/dg, isSecret: looksRandom },
  // HTTP's headers.
  { pattern: /\bBasic (?<value>[A-Za-z\d+/]{8,4000}=*)/dg, isSecret: isUserAndPassword },
  { pattern: /\bBearer (?<value>[^\s\0"'`\\,;()<>]{8,4000})/dg, isSecret: isMixed },
  {
    pattern: /authorization\W{1,8}(?:basic|token|bearer|apikey) (?<value>[\w.~+/-]{8,4000}=*)/dgi,
    isSecret: () => true,
  },
  { pattern: /authorization[^\w\n]{1,8}[\w-]{2,20} (?<value>[^\s\0"'`\\,;()<>]{8,4000})/dgi, isSecret: looksMadeUp },
  // Programs that take a password after a short flag.
  onCommandLine("curl|https?(?= -)|xh", "-u|--user|-a|--auth", /(?<user>[^\s\0:"']{0,100}):/.source),
  onCommandLine("(?:mysql|mariadb)\\w{0,10}", "-p(?![ \\0]|[\"'],)"),
  onCommandLine(`(?:docker|podman|helm|az|oc|cf|registry)${BETWEEN_WORDS}login|mongo[a-z]{0,7}`, "-p"),
  { pattern: /\bsshpass[ \0]-p[ \0]?["']?(?<value>[^\s\0"']{1,200})/dg, isSecret: isPassword },
  onCommandLine("redis-cli", "-a"),
  onCommandLine("sqlcmd|bcp|mosquitto_[ps]ub", "-P"),
  onCommandLine("ldap[a-z]{3,6}", "-w"),
  { pattern: /\becho ["']?(?<value>[^\s"']{1,200})["']? \|[^\n|]{0,200}--password-stdin/dg, isSecret: isPassword },
  // SQL, and calls that take a user and then a password.
  {
    pattern:
      /\b(?:IDENTIFIED BY|identified by|(?:WITH|ENCRYPTED|LOGIN) PASSWORD) (?:'|(?<=BY )")(?<value>[^'"\n]{1,200})["']/dg,
    isSecret: isPassword,
  },
  {
    pattern:
      /(?:(?:[Aa]uth|cred(?:ential)?s) ?= ?|Auth|login|jwt\.(?:sign|verify|encode|decode)|Credentials?|[cC]onnect(?:ion)?|Client|PDO|Sequelize|[hH]mac)\((?:[^,()\n]{1,200}, ?){1,2}["'](?<value>[^\s"']{6,200})["'][),]/dg,
    isSecret: looksMadeUp,
  },
];

export function carriedSecrets(text: string, isKnown: (value: string) => boolean): SecretSpan[] {
  return CARRIERS.flatMap(({ pattern, isSecret }) =>
    [...text.matchAll(pattern)]
      .filter(
        ({ groups: { value = "", user } = {} }) => isKnown(value) || (isSecret(value, user) && !isPlaceholder(value)),
      )
      .map(spanOf),
  );
}
