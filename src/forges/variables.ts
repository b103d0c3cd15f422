import { SetupError } from "../core/errors.ts";

/** The first of these variables that is set. */
export function variable(env: NodeJS.ProcessEnv, ...names: string[]): string | null {
  return names.map((name) => env[name]?.trim()).find(Boolean) ?? null;
}

export function required(env: NodeJS.ProcessEnv, name: string): string {
  const value = variable(env, name);
  if (value === null) throw new SetupError(`${name} is not set.`, "Run `darn ci` in a job that `darn init` wrote.");
  return value;
}

/** The first of these addresses that is set, with no slash at its end. A bare host means HTTPS. */
export function address(env: NodeJS.ProcessEnv, ...names: string[]): string | null {
  const name = names.find((each) => variable(env, each));
  if (name === undefined) return null;
  const value = required(env, name);
  const url = URL.parse(value.includes("://") ? value : `https://${value}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new SetupError(
      `${name} is no usable address.`,
      "Give one such as https://git.example.com, with no password.",
    );
  }
  return url.origin + url.pathname.replace(/\/$/, "");
}

/** A token that could not go into a header is refused here, where its variable can be named. */
export function token(env: NodeJS.ProcessEnv, ...names: string[]): string | null {
  const value = variable(env, ...names);
  if (value === null || /^[!-~]+$/.test(value)) return value;
  const name = names.find((each) => variable(env, each));
  throw new SetupError(`${name} holds a space or a character that no token has.`, "Copy the token again.");
}
