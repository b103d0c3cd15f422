import { tryOr } from "./errors.ts";

/** Undefined for a text that is no JSON. */
export function parseJson(text: string): unknown {
  return tryOr(undefined, () => JSON.parse(text));
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
