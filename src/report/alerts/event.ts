import { z } from "zod";
import { codeBlock, codeSpan } from "../../core/markdown.ts";
import { clip, firstLine, headAndTail } from "../../core/text.ts";

/** One occurrence of an error in production, from whichever service recorded it. */
export type ErrorEvent = {
  /** The same when the event is sent or read again. */
  id: string;
  /** The same for every occurrence of one error. */
  group: string;
  at: number | null;
  /** Each name that the failing service goes by, the best first. */
  services: string[];
  environment: string | null;
  release: string | null;
  errorType: string | null;
  message: string;
  /** As the language's own runtime prints it. Empty if there is none. */
  trace: string;
  /** Of the project's innermost frame. They may hold a user's data. */
  variables: Record<string, unknown>;
  url: string | null;
};

const MAX_LENGTH = { title: 120, trace: 12_000, name: 200, value: 200 };
const MAX_VARIABLES = 20;

/** Monitoring services omit, null and retype fields freely. One that cannot be read counts as absent. */
export function lenient<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

/** A name or an id, which may come as a number. */
export const word = (): z.ZodType<string | undefined> =>
  lenient(z.union([z.string().min(1), z.number()]).transform((value) => clip(String(value), MAX_LENGTH.name)));

/** Seconds or milliseconds since 1970, or ISO 8601. */
export const moment = (): z.ZodType<number | undefined> =>
  lenient(
    z
      .union([z.string().transform(Date.parse), z.number().transform((time) => (time < 1e11 ? time * 1000 : time))])
      .transform(Math.round)
      .pipe(z.int()),
  );

export function titleOf({ errorType, message }: ErrorEvent): string {
  return clip([errorType, firstLine(message)].filter(Boolean).join(": ") || "An error", MAX_LENGTH.title);
}

/** The event as a bug report in Markdown. Whoever caused the error chose its words, so they are all set as code. */
export function describeEvent(event: ErrorEvent): string {
  const { services, environment, release, trace, errorType, message } = event;
  const facts = Object.entries({ Service: services[0], Environment: environment, Release: release });
  const variables = Object.entries(event.variables)
    .slice(0, MAX_VARIABLES)
    .map(([name, value]) =>
      clip(`${name} = ${typeof value === "string" ? value : JSON.stringify(value)}`, MAX_LENGTH.value),
    );
  return [
    `${codeSpan(titleOf(event))} was raised in a running service.`,
    facts.flatMap(([name, value]) => (value ? [`- ${name}: ${codeSpan(value)}`] : [])).join("\n"),
    codeBlock(headAndTail(trace || [errorType, message].filter(Boolean).join(": "), MAX_LENGTH.trace)),
    variables.length > 0 && `Variables where it was raised:\n\n${codeBlock(variables.join("\n"))}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** What tells one error from another where no service has grouped them: its frames, or else its message's fixed words. */
export function shapeOf({ errorType, message, trace }: Pick<ErrorEvent, "errorType" | "message" | "trace">): string {
  const frames = trace.split("\n").filter((line) => /^\s/.test(line) && /\.\w{1,8}(?::|", line )\d/.test(line));
  const words = clip(firstLine(message), MAX_LENGTH.name).replace(/"[^"]*"|'[^']*'/g, "");
  // Line numbers, addresses, ids and the folders of releases all have digits, and all change from one event to the next.
  const fixed = (frames.length > 0 ? frames.join("\n") : words).replace(/\w+/g, (part) =>
    /\d/.test(part) ? "0" : part,
  );
  return `${errorType}\n${fixed}`;
}
