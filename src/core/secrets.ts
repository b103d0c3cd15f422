import { maskKeyShapes } from "./key-shapes.ts";
import { escapeRegExp } from "./text.ts";

export const MASK = "[secret withheld]";

/** Replaces every known secret in a text. */
export type Mask = (text: string) => string;

const SECRET_NAME = /KEY|SECRET|TOKEN|PASSW|CREDENTIAL|AUTH(?!OR)|DSN|PRIVATE|COOKIE/i;
const URL_WITH_PASSWORD = /:\/\/[^/\s]*:[^/\s]+@/;
const SHORTEST_SECRET = 8;

/**
 * Masks the values that are secret by their name or their look, and whatever has the shape of a key. An ordinary word,
 * such as `production`, is left.
 */
export function maskOf(variables: Iterable<readonly [string, string | undefined]>): Mask {
  const secrets = [...variables]
    .flatMap(([name, value = ""]) => (isSecret(name, value) ? spellingsOf(value) : []))
    .sort((a, b) => b.length - a.length);
  if (secrets.length === 0) return (text) => maskKeyShapes(text, MASK);
  const anySecret = new RegExp(secrets.map(escapeRegExp).join("|"), "g");
  return (text) => maskKeyShapes(text.replace(anySecret, MASK), MASK);
}

export function hasSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** A program that logs a secret often does so inside JSON or a URL. */
function spellingsOf(value: string): string[] {
  return [...new Set([value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())])];
}

function isSecret(name: string, value: string): boolean {
  if (value.length < SHORTEST_SECRET || /^[/~]/.test(value) || /^[a-z]{1,11}$/.test(value)) return false;
  const looksRandom = /^[\w+/=-]{12,}$/.test(value) && /\d/.test(value) && /[a-z]/i.test(value);
  return hasSecretName(name) || URL_WITH_PASSWORD.test(value) || looksRandom;
}
