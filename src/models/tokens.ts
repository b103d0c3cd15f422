/** `input` counts all of the prompt, what was read from the cache and written to it included. */
export type Tokens = { input: number; cacheRead: number; cacheWrite: number; output: number };

export const NO_TOKENS: Tokens = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
