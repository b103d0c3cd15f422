import type { Login } from "./clouds/login.ts";

/** A value, and the variable that it came from. */
export type VariableValue = { variable: string; value: string };

/** Where a model is served, and how darn proves who asks. */
export type ModelAccount = {
  baseUrl: string;
  key: VariableValue | null;
  /** At a cloud, what signs in where no key does. */
  login?: Login;
  /** At a cloud that signs requests for a region. */
  region?: string;
  /** By how much the price here exceeds the list's. */
  priceFactor?: number;
};

/** What the user gave. `name` is the model's, and `baseUrl` is null unless it is a setting. */
export type GivenAccount = { name: string; env: NodeJS.ProcessEnv; baseUrl: string | null; key: VariableValue | null };

/** The first of these variables that is set. */
export function variableIn(env: NodeJS.ProcessEnv, ...names: string[]): VariableValue | null {
  const variable = names.find((name) => env[name]?.trim());
  return variable ? { variable, value: env[variable]?.trim() ?? "" } : null;
}
