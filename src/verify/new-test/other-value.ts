import type { Span } from "../../core/failure.ts";
import { type Patch, textOf } from "../../core/patch.ts";

/** The test's files with another number or text in place of the literal at `span`. */
export function withOtherValue(files: Patch, { path, start, end }: Span): Patch {
  return files.map((file) => {
    if (file.path !== path || !file.after) return file;
    const text = textOf(file.after);
    const literal = text.slice(start, end);
    // Far enough for any tolerance, and of the same type.
    const other = /^-?\d/.test(literal)
      ? literal.replace(/\d/, "97$&")
      : literal.replace(/^\w*("""|'''|.)(.*)\1$/s, (_, quote, body) => quote + otherText(body) + quote);
    return { ...file, after: { ...file.after, bytes: Buffer.from(text.slice(0, start) + other + text.slice(end)) } };
  });
}

/** Every letter and digit changes, since the text may be a pattern or a script that holds the value. */
function otherText(body: string): string {
  return `~${body.replace(/(?<!\\)[\p{L}\p{N}]/gu, (character) => (character === "7" ? "3" : "7"))}`;
}
