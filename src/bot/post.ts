import { withoutQuickActions } from "../core/markdown.ts";
import { SIGNATURE } from "./mention.ts";

/** GitHub refuses a body of more than 65,536 characters. */
export const MAX_POST_LENGTH = 60_000;

const CUT = "\n\n(The rest is too long for this page.)";

/** A body for the forge: signed, within its limit, and unable to set off a quick action. `hidden` is not shown. */
export function post(parts: readonly (string | null | false | undefined)[], hidden = ""): string {
  const body = withoutQuickActions(`${SIGNATURE} ${hidden} -->\n${parts.filter(Boolean).join("\n\n")}`);
  // A cut within a line could open a code span, and so set free what it quotes.
  return body.length <= MAX_POST_LENGTH ? body : body.slice(0, body.lastIndexOf("\n", MAX_POST_LENGTH)) + CUT;
}
