import { type Span, spanOf } from "./spans.ts";
import { hasLettersAndDigits, isPlaceholder, looksMadeUp, looksRandom } from "./values.ts";

type Carrier = { pattern: RegExp; isSecret(value: string, user?: string): boolean };

/** `postgres:postgres@` is a default that everyone knows, and masking it would hide a word. */
const isPassword = (value: string, user?: string): boolean => value.length >= 3 && value !== user;
const isMixed = (value: string): boolean => hasLettersAndDigits(value) || looksRandom(value);

const isUserAndPassword = (base64: string): boolean =>
  /^[^\p{C}\uFFFD:]+:[^\p{C}\uFFFD]+$/u.test(Buffer.from(base64, "base64").toString());

/** Places that hold a credential although nothing names it. */
const CARRIERS: readonly Carrier[] = [
  // An address's password, and a token in the place of its user.
  {
    pattern:
      /:\/\/(?<user>[^\s\0/:"'`<>]{0,200}):(?!\d+[/?#])(?<value>[^\s\0/"'`<>]{1,500}(?=@[\w.-]{1,200}(?![\w.-]|\/[^\s\0@/]{0,50}@))|[^\s\0/"'`<>$]{1,100}(?:\/[^\s\0"'`<>@/]{1,100}){0,3})@(?=[\w[${%/])/dg,
    isSecret: isPassword,
  },
  { pattern: /:\/\/(?<value>[\w.-]{16,500})(?::[\w-]{0,20})?@/dg, isSecret: looksRandom },
  { pattern: /:(?<value>[^\s\0:"'`]{1,200})@(?:tcp|unix)\(/dg, isSecret: isPassword },
  { pattern: /\/(?:webhooks?|hooks)\/(?:[\w-]{1,40}\/){0,3}(?<value>[\w-]{20,200})/dg, isSecret: looksRandom },
  // HTTP's headers.
  { pattern: /\bBasic (?<value>[A-Za-z\d+/]{8,4000}=*)/dg, isSecret: isUserAndPassword },
  { pattern: /\bBearer (?<value>[^\s\0"'`\\,;()<>]{8,4000})/dg, isSecret: isMixed },
  {
    pattern: /authorization\W{1,8}(?:basic|token|bearer|apikey) (?<value>[\w.~+/-]{8,4000}=*)/dgi,
    isSecret: () => true,
  },
  // Programs that take a password after a short flag.
  {
    pattern:
      /\bcurl\b[^\n]{0,500}?[ \0](?:-u|--user)[ \0=]?["']?(?<user>[^\s\0:"']{0,100}):(?<value>[^\s\0"']{1,200})/dg,
    isSecret: isPassword,
  },
  {
    pattern: /\b(?:mysql|mariadb)\w{0,10}(?=[ \0])[^\n]{0,200}?[ \0]-p["']?(?<value>[^\s\0"']{1,200})/dg,
    isSecret: isPassword,
  },
  {
    pattern:
      /\b(?:sshpass|(?:docker|podman)[ \0]login[^\n]{0,200}?|mongo(?:sh)?[ \0][^\n]{0,200}?)[ \0]-p[ \0]?["']?(?<value>[^\s\0"']{1,200})/dg,
    isSecret: isPassword,
  },
  { pattern: /\bredis-cli\b[^\n]{0,200}?[ \0]-a[ \0]["']?(?<value>[^\s\0"']{1,200})/dg, isSecret: isPassword },
  // SQL, and calls that take a user and then a password.
  {
    pattern: /\b(?:IDENTIFIED BY|identified by|(?:WITH|ENCRYPTED|LOGIN) PASSWORD) '(?<value>[^'\n]{1,200})'/dg,
    isSecret: isPassword,
  },
  {
    pattern:
      /(?:(?:[Aa]uth|cred(?:ential)?s) ?= ?|Auth|login|jwt\.(?:sign|verify|encode|decode)|Credentials?|getConnection)\((?:[^,()\n]{1,200}, ?){1,2}["'](?<value>[^\s"']{6,200})["'][),]/dg,
    isSecret: looksMadeUp,
  },
];

export function carriedSecrets(text: string, isKnown: (value: string) => boolean): Span[] {
  return CARRIERS.flatMap(({ pattern, isSecret }) =>
    [...text.matchAll(pattern)]
      .filter(
        ({ groups: { value = "", user } = {} }) => isKnown(value) || (isSecret(value, user) && !isPlaceholder(value)),
      )
      .map(spanOf),
  );
}
