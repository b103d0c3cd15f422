import { isUtf8 } from "node:buffer";

/** With the `u` flag, the second half of a pair does not match. */
const ESCAPED_BYTE = /([\udc80-\udcff])/u;
const ESCAPE = 0xdc00;

/**
 * A file's name as text. In a name that is not UTF-8, each high byte becomes a lone surrogate, as in Python's
 * `surrogateescape`: the Latin-1 `café` is `caf\udce9`. So `isWellFormed` tells such names from the others.
 */
export function decodeName(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return String.fromCharCode(...Array.from(bytes, (byte) => (byte < 0x80 ? byte : ESCAPE + byte)));
}

/** What `node:fs` must be given for a path that may hold names from `decodeName`. */
export function encodePath(path: string): string | Buffer {
  if (path.isWellFormed()) return path;
  const parts = path.split(ESCAPED_BYTE);
  return Buffer.concat(parts.map((part, at) => (at % 2 ? Buffer.of(part.charCodeAt(0) - ESCAPE) : Buffer.from(part))));
}
