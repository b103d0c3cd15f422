import { z } from "zod";
import type { RecordedError, RecordedFrame } from "../../languages/facts/traces.ts";
import { printTrace } from "../../languages/traces.ts";
import { type ErrorEvent, lenient, moment, shapeOf, word } from "./event.ts";

const text = lenient(z.string());
const number = lenient(z.number());
const listOf = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z
    .array(lenient(item))
    .transform((items) => items.filter((each) => each !== undefined) as z.output<Item>[])
    .catch([]);

/** SDKs and webhooks spell a field in snake_case, and the REST API in camelCase. */
const frameSchema = z.object({
  filename: text,
  abs_path: text,
  absPath: text,
  module: text,
  function: text,
  lineno: number,
  lineNo: number,
  colno: number,
  colNo: number,
  in_app: lenient(z.boolean()),
  inApp: lenient(z.boolean()),
  context_line: text,
  context: listOf(z.tuple([z.number(), z.string()])),
  vars: lenient(z.record(z.string(), z.unknown())),
});

const exceptionSchema = z.object({
  type: word(),
  value: text,
  module: text,
  stacktrace: lenient(z.object({ frames: listOf(frameSchema) })),
});
const exceptionsSchema = z.union([
  z.object({ values: z.array(exceptionSchema) }).transform(({ values }) => values),
  listOf(exceptionSchema),
]);

const eventSchema = z.object({
  event_id: word(),
  eventID: word(),
  issue_id: word(),
  groupID: word(),
  project: word(),
  projectID: word(),
  timestamp: moment(),
  dateCreated: moment(),
  environment: word(),
  release: lenient(z.union([z.object({ version: word() }).transform(({ version }) => version), word()])),
  title: text,
  url: text,
  web_url: text,
  exception: exceptionsSchema,
  entries: listOf(z.object({ type: z.literal("exception"), data: exceptionsSchema })),
  tags: z.union([
    z.record(z.string(), word()),
    listOf(
      z.union([
        z.tuple([z.string(), word()]),
        z.object({ key: z.string(), value: word() }).transform(({ key, value }) => [key, value]),
      ]),
    ).transform((pairs) => Object.fromEntries(pairs) as Record<string, string | undefined>),
  ]),
});

/** Reads an event as an SDK, a webhook or the REST API gives it. Null for one that has no id or no exception. */
export function readSentryEvent(json: unknown): ErrorEvent | null {
  const { data: event } = eventSchema.safeParse(json);
  const id = event?.event_id ?? event?.eventID;
  const exceptions = event?.entries[0]?.data ?? event?.exception ?? [];
  const reported = exceptions.at(-1);
  if (!event || !id || !reported) return null;

  const frames = reported.stacktrace?.frames ?? [];
  const error = {
    errorType: reported.type ?? null,
    message: reported.value ?? "",
    trace: printTrace(exceptions.map(errorOf)),
  };
  const projectSlug = /\/api\/0\/projects\/[^/]+\/([^/]+)\//.exec(event.url ?? "")?.[1];
  const services = [event.tags.service, projectSlug, event.project ?? event.projectID].filter(
    (name) => name !== undefined,
  );
  return {
    ...error,
    id,
    group: `sentry ${event.issue_id ?? event.groupID ?? `${services[0]} ${shapeOf(error)}`}`,
    at: event.timestamp ?? event.dateCreated ?? null,
    services,
    environment: event.environment ?? event.tags.environment ?? null,
    release: event.release ?? event.tags.release ?? null,
    variables: frames.findLast((frame) => frame.in_app ?? frame.inApp)?.vars ?? {},
    url: event.web_url ?? null,
  };
}

function errorOf({ type = "Error", value = "", module, stacktrace }: z.output<typeof exceptionSchema>): RecordedError {
  const calls = (stacktrace?.frames ?? []).flatMap(frameOf);
  const isQualified = module !== undefined && module !== "builtins";
  return { type: isQualified ? `${module}.${type}` : type, message: value, calls };
}

function frameOf(frame: z.output<typeof frameSchema>): RecordedFrame[] {
  const file = frame.abs_path ?? frame.absPath ?? frame.filename;
  const line = frame.lineno ?? frame.lineNo;
  if (!file || !line) return [];
  const code = frame.context_line ?? frame.context.find(([number]) => number === line)?.[1] ?? "";
  return [
    {
      // Bundlers and SDKs put a scheme of their own before a project's paths, as in app:///src/cart.js.
      file: file.replace(/^(?:app|webpack):\/\/[^/]*\/(?:\.\/)?/, ""),
      line,
      column: frame.colno ?? frame.colNo ?? 1,
      module: frame.module ?? "main",
      name: frame.function && frame.function !== "?" ? frame.function : "<anonymous>",
      code: code.trim(),
    },
  ];
}
