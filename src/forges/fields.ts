import { z } from "zod";

/** A number or id. It goes into routes, so it can hold nothing that would change one. */
export const id = z.union([z.int(), z.string().regex(/^[\w-]+$/)]).transform(String);

/** Forges give null, or nothing, for a text that is empty. */
export const text = z
  .string()
  .nullish()
  .transform((value) => value ?? "");

export const created = z.object({ id });

export function arrayOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
}

/** After its numbers, a hunk's first line names an earlier function, which would be taken for the one that is meant. */
export function placeOf(path: string | null | undefined, line: number | null | undefined, hunk = ""): string | null {
  return path ? `${path}${line ? `:${line}` : ""}\n${hunk.replace(/^(@@ [^@]* @@).*/, "$1")}`.trim() : null;
}

/** In milliseconds since 1970. */
export function timeOf(stamp: string): number | undefined {
  return Date.parse(stamp) || undefined;
}
