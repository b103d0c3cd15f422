/**
 * Under a `sure` name any literal is a credential. A parser's token goes by a `likely` name too, so there the value must
 * look made up. A map's key goes by a `possible` one, and there it must look random.
 */
export type Secrecy = "sure" | "likely" | "possible" | null;

/** Every secret name holds one of these, so they are what a text is searched for. */
export const NAME_PART = /pass|pwd?|secret|token|key|auth|cred|dsn|cookie|salt|pepper|psk|sig|pat|session/gi;

const SURE =
  /(?:pass(?:word|wd|phrase|code)|secret)$|^(?:db|smtp|mail|ftp|admin|root|user|store|key|require|bind)(?:pass|pwd?)$|^(?:pwd|masterauth)$/;
const LIKELY =
  /(?:token|apikey)$|^(?:keys?|tokens|secrets|passwords|auth|authorization|credentials?|creds|dsn|cookie|salt|pepper|psk|sig|signature|pat|pass|pwd?|session(?:id)?)$/;
const SURE_PAIR =
  /(?:^| )(?:(?:api|access|secret|private|signing|encryption|master|preshared|account|license|subscription) ?key|(?:api|access|auth|refresh|bearer|bot|secret|private) ?token|(?:db|database|mysql|pg|redis|smtp|mail|email|ftp|ldap|admin|root|user|auth) (?:pass|pwd?))$/;
/** `DB_PASSWORD_PROD` is a password. */
const VARIANT = /^(?:\d+|prod|production|live|dev|staging|test|old|new|base|value|b|hex)$/;
/** `PASSWORD_FILE` is none. */
const ABOUT_A_SECRET =
  /^(?:file|path|dir|url|uri|endpoint|host|domain|name|names|id|ids|type|kind|field|header|param|prefix|length|size|ttl|timeout|model|provider|method|mode|backend|algorithm|format|pattern|regex|env|var|ref|arn|user|username|sock|label|hash|digest|fingerprint|chars|alphabet)$/;
/** `RESET_PASSWORD` is mostly a route, an action or a label. */
const ACTION = /^(?:re)?set$|^(?:forgot|forgotten|change|update|confirm|show|hide|toggle|enter|has|is|existing)$/;
const OPEN_KEY = /(?:^| )(?:public|pub|publishable|cache|sort|primary|foreign|partition|idempotency|project) key/;

/** The words of a name in any of the usual spellings, in lower case. */
export function wordsIn(name: string): string[] {
  return (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? []).map((word) => word.toLowerCase());
}

export function secrecyOf(name: string): Secrecy {
  if (/^(?:OLD)?PWD$/.test(name)) return null;
  const words = wordsIn(name);
  while (VARIANT.test(words.at(-1) ?? "")) words.pop();
  const [last = "", phrase] = [words.at(-1), words.join(" ")];
  if (name === "--token" || SURE.test(last) || SURE_PAIR.test(phrase))
    return words.some((word) => ACTION.test(word)) && !/^set[A-Z]/.test(name) ? "likely" : "sure";
  if (ABOUT_A_SECRET.test(last) || OPEN_KEY.test(phrase)) return null;
  if (LIKELY.test(last) && (!/^(?:keys?|sig|signature|pat)$/.test(last) || /_(?:KEYS?|PAT)$/.test(name)))
    return "likely";
  return words.some((word) => SURE.test(word) || LIKELY.test(word)) ? "possible" : null;
}

export function hasSecretName(name: string): boolean {
  return secrecyOf(name) !== null;
}
