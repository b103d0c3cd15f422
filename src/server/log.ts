import { masked, maskOf } from "../core/secrets/index.ts";

export type Fields = Record<string, string | number | boolean | null | undefined>;
/** `unmasked` is for a secret that the log is there to tell. */
export type Log = (level: "info" | "warn" | "error", message: string, fields?: Fields, unmasked?: Fields) => void;

/** One JSON object a line, with every secret of the environment masked. */
export function logTo(write: (line: string) => void, env: NodeJS.ProcessEnv): Log {
  const mask = maskOf(env);
  return (level, message, fields, unmasked) => {
    const line = masked({ time: new Date().toISOString(), level, message, ...fields }, { mask });
    write(`${JSON.stringify({ ...line, ...unmasked })}\n`);
  };
}
