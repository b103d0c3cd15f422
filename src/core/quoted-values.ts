import type { z } from "zod";
import { parseJson } from "./json.ts";

/**
 * Models often quote a number, a flag or a list. Reads each string as JSON where `schema` takes no string, and leaves
 * all others as they are, so that a text such as `"2"` stays one.
 */
export function withQuotedValuesRead(schema: z.ZodType, input: unknown): unknown {
  const mistyped = schema.safeParse(input).error?.issues.filter(({ code }) => code === "invalid_type") ?? [];
  const read = mistyped.reduce((value, { path }) => readAt(path, value), input);
  // What was a string may hold more of them.
  return read === input ? input : withQuotedValuesRead(schema, read);
}

/** The same `value` if there is nothing to read at `path`. */
function readAt([key, ...rest]: readonly PropertyKey[], value: unknown): unknown {
  if (key === undefined) {
    return (typeof value === "string" ? parseJson(value.replace(/^(true|false)$/i, toLowerCase)) : null) ?? value;
  }
  const inner: unknown = Object(value)[key];
  const read = readAt(rest, inner);
  if (read === inner) return value;
  return Array.isArray(value) ? value.with(Number(key), read) : { ...Object(value), [key]: read };
}

function toLowerCase(word: string): string {
  return word.toLowerCase();
}
