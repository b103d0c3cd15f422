import { wordsIn } from "./names.ts";
import { MASK } from "./spans.ts";

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
const VERSION = /^[\^~>=v]{0,2}\d{1,4}\.\d{1,4}\.\d{1,4}(?:-[\w.]{1,20})?$/;
const ALGORITHM = /(?:sha|aes|[hre]s|int|ed|x|p)[_-]?(?:128|256|384|512|509|25519)(?!\d)|i18n|k8s|e2e/i;
const LONG_RUN = /[A-Za-z\d]{10,}/g;
/** Stands for a value that is kept elsewhere: a variable, a template's gap, a file or an address. */
const REFERENCE =
  /^(?:\$[A-Za-z_]+|\$[A-Z_\d]+|\$\d|%\w+%|%[sdvqr]|<.*>|\[[\w ]*\]|\{[\w.]*\}|@\w+@|__\w+__)$|^\$\(|\$\{|\$\([\w./-]+(?: |\)$)|\{\{|#\{|%\(\w+\)[sdr]|\{[a-z_][\w.]*\}|^\w+:\/\/|\.(?:pem|key|txt|json|ya?ml)$/;
const PATH = /^(?:~|\.{0,2})\/[\w.-]+(?:\/[a-z._:-][\w.-]*)*\/?$/;
/** Says how a password must look, or where a form has it: a pattern, a list of rules or a selector. */
const RULE =
  /^\^.*[\]})*+]\$$|^[a-z_]+(?::[\w,]+)?(?:\|[a-z_]+(?::[\w,]+)?)+$|^[#.][a-z]+(?:-[a-z]+)+$|^\w*\[[\w-]+=.*\]$/;
/** As in `your-key-goes-here`, or the name of the variable that holds the value. */
const INSTRUCTION =
  /^(?:your|YOUR)[A-Za-z_ -]+$|^[A-Za-z_ -]+[_ -](?:here|HERE)$|^(?:[A-Z]+_)+(?:KEY|TOKEN|SECRET|PASSWORD)$/;
/** What people write where a secret is to go, and the types and states that a field may have. */
const FILLER =
  /^(?:x+|a|an|my|your|the|here|some|new|old|no|not|is|in|test|testing|example|sample|dummy|fake|mock|placeholder|change|changeme|changeit|replace|insert|enter|me|this|todo|foo|bar|baz|value|pass|password|passwd|pwd|secret|token|key|api|user|username|none|null|nil|undefined|true|false|yes|on|off|empty|unset|string|object|function|number|boolean|str|text|required|optional|hidden|hashed|masked|redacted|inherit|read|write|wrong|invalid|valid|default)$/;

export function hasLettersAndDigits(value: string): boolean {
  return /\d/.test(value) && /[a-z]/i.test(value);
}

/** Whether a machine made it up. A name such as `web3-dashboard` or `Uint8ClampedArray` falls into a few long words. */
export function looksRandom(value: string): boolean {
  const isRandom = (run: string): boolean => {
    const words = wordsIn(run);
    const isChoppy = words.length >= 5 && run.length / words.length < (/\d/.test(run) ? 3.3 : 2.6);
    return isChoppy || (run.replace(/\D/g, "").length >= 5 && run.replace(/\d/g, "").length >= 3);
  };
  return UUID.test(value) || (value.match(LONG_RUN) ?? []).some(isRandom);
}

/** Whether it reads as a password would. In a name, such as `user_id_2` or `Base64Url`, digits are few and end a word. */
export function looksMadeUp(value: string): boolean {
  if (value.length < 8 || /\s/.test(value)) return false;
  const isOdd =
    /[a-z]\d{3}|\d{3}[a-z]|[a-z][a-z][_-]\d{3}|\w[!@#$%^&*+]/i.test(value) || /\d[a-z]+\d|[a-z]\d+[a-z]/.test(value);
  return looksRandom(value) || (hasLettersAndDigits(value) && isOdd && !ALGORITHM.test(value));
}

/** Whether `value` only marks the place of a secret, or repeats the `name` that it stands under. */
export function isPlaceholder(value: string, name = ""): boolean {
  if (!/[\p{L}\d]/u.test(value.replace(/%[sdvqr]/g, "")) || value.includes(MASK)) return true;
  if ([REFERENCE, VERSION, INSTRUCTION, RULE].some((form) => form.test(value))) return true;
  // base64 may begin with a slash.
  if (PATH.test(value) && !looksRandom(value)) return true;
  const own = wordsIn(name);
  return /^[\w .:*-]+$/.test(value) && wordsIn(value).every((word) => FILLER.test(word) || own.includes(word));
}
