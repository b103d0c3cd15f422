import type { SecretSpan } from "./spans.ts";

const PEM_MARKER = /(-----(?:BEGIN|END) [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----)/;
/** The `n` of a written `\n` is no part of it. */
const BASE64_RUN = /(?<!\\)[A-Za-z\d+/]+={0,2}/g;
const MIN_KEY_LINE_LENGTH = 40;
/** Room for quotes, indentation and a line number between two lines of a key. */
const MAX_GAP_LENGTH = 40;

/** The lines of private keys. Either marker will do, because output is often cut. */
export function privateKeysIn(text: string): SecretSpan[] {
  if (!text.includes("PRIVATE KEY")) return [];
  let next = 0;
  return text.split(PEM_MARKER).flatMap((part, index, parts) => {
    const offset = next;
    next += part.length;
    const isClosed = parts[index + 1]?.startsWith("-----END") ?? false;
    const isKey = index % 2 === 0 && (isClosed || parts[index - 1]?.startsWith("-----BEGIN"));
    return isKey ? keyLines(part, isClosed).map(([start, end]): SecretSpan => [offset + start, offset + end]) : [];
  });
}

/** Code that only names the markers has no such lines near them. */
function keyLines(body: string, isClosed: boolean): SecretSpan[] {
  let lastLineEnd = Number.NEGATIVE_INFINITY;
  return [...body.matchAll(BASE64_RUN)].flatMap(({ index, 0: run }): SecretSpan[] => {
    const end = index + run.length;
    const isLine = run.length >= MIN_KEY_LINE_LENGTH && /[A-Z]/.test(run) && /[a-z]/.test(run);
    const isShortLastLine =
      isClosed && index - lastLineEnd <= MAX_GAP_LENGTH && body.length - end <= MAX_GAP_LENGTH && /\D/.test(run);
    if (isLine) lastLineEnd = end;
    return isLine || isShortLastLine ? [[index, end]] : [];
  });
}
