import { SetupError } from "../core/errors.ts";
import type { VariableValue } from "./account.ts";

/** Errors leave the text out, since a URL may hold a secret. */
export function checkedUrl(text: string, subject: string): string {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new SetupError(`${subject} is no http or https address.`, "Write it as in http://127.0.0.1:8080/v1.");
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new SetupError(
      `${subject} holds a password, query or fragment.`,
      "Give the plain address, and put any key in the provider's variable.",
    );
  }
  return url.origin + url.pathname.replace(/\/$/, "");
}

/** A name that goes into an address, where a `/`, `@` or `#` would send credentials elsewhere. */
export function checkedName({ variable, value }: VariableValue): string {
  if (/^[a-z\d][\w.:-]*$/i.test(value)) return value;
  throw new SetupError(`${variable} is no plain name.`, "Give the name alone, with no address around it.");
}
