import { isUtf8 } from "node:buffer";

/**
 * A file's text, and how to turn it back into exactly the same bytes. Nothing guesses at an encoding: what is not
 * UTF-8 is held one byte to a character, so an edit to its ASCII parts leaves every other byte alone.
 */
export type FileText = { text: string; encoding: "utf8" | "latin1" };

export function decodeFile(bytes: Buffer): FileText {
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  return { text: bytes.toString(encoding), encoding };
}

export function encodeFile({ text, encoding }: FileText): Buffer {
  return Buffer.from(text, encoding);
}

/** Git's own rule. */
export function isBinary(bytes: Buffer): boolean {
  return bytes.subarray(0, 8000).includes(0);
}

/** The byte order mark that a text starts with, or nothing. An edit puts it back. */
export function bomOf(text: string): string {
  return text.startsWith("\uFEFF") ? "\uFEFF" : "";
}

export function withoutBom(text: string): string {
  return text.slice(bomOf(text).length);
}

/** A file's lines as an editor shows them. */
export function fileLines(text: string): string[] {
  return withoutBom(text)
    .replace(/\r?\n$/, "")
    .split(/\r?\n/);
}
