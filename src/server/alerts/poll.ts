import { z } from "zod";
import { SetupError } from "../../core/errors.ts";
import { ECS_FIELDS, readEcsEvent } from "../../report/alerts/ecs-event.ts";
import { requestJson } from "../../report/alerts/request.ts";
import type { AlertSource } from "../config.ts";
import type { Service } from "../service.ts";
import { longestWindow, triage } from "./triage.ts";

const PAGE = 500;
const MAX_PAGES = 100;
/** Logs reach an index late and out of order, so each poll reads this much again. */
const LATENESS = 300_000;

const pageSchema = z.object({
  _scroll_id: z.string().optional(),
  timed_out: z.boolean().optional(),
  _shards: z.object({ failed: z.number() }).optional(),
  hits: z.object({ hits: z.array(z.looseObject({ sort: z.tuple([z.number()]) })) }),
});
type LogHits = z.output<typeof pageSchema>["hits"]["hits"];

/** Reads the errors that an Elasticsearch or OpenSearch index has gained since the last poll. */
export async function poll(name: string, service: Service, signal: AbortSignal): Promise<void> {
  const { config, backend, env, log } = service;
  const source = config.source[name];
  if (!source) return;
  const now = Date.now();
  const [cursor] = await backend.query<{ since: number }>(
    "SELECT read_from AS since FROM cursors WHERE source = ?",
    name,
  );
  const since = Math.max(cursor?.since ?? 0, now - longestWindow(config.rule));

  let [next, pages] = [now - LATENESS, 0];
  for await (const hits of scroll(source, since, env, signal)) {
    const events = hits.flatMap((hit) => readEcsEvent(hit) ?? []);
    const result = await triage(events, service);
    if (result === "stored" || result === "capped") log("info", "polled", { source: name, result });
    if (++pages < MAX_PAGES) continue;
    // A document from a wrong clock must not carry the cursor past those still to come.
    next = Math.min(next, hits.at(-1)?.sort[0] ?? next);
    break;
  }
  await backend.query(
    "INSERT INTO cursors VALUES (?, ?) ON CONFLICT (source) DO UPDATE SET read_from = excluded.read_from",
    ...[name, Math.max(since, next)],
  );
}

/** Scrolling is the one way past 10,000 hits that both servers spell alike, and it needs no field to break ties. */
async function* scroll(
  source: AlertSource,
  since: number,
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): AsyncGenerator<LogHits> {
  const headers = { "content-type": "application/json", ...authorization(source, env) };
  const ask = (method: string, path: string, body: object): Promise<unknown> =>
    requestJson(
      `${source.url.replace(/\/$/, "")}/${path}`,
      { method, headers, body: JSON.stringify(body), signal },
      "Check the source's `url`, `index`, `query` and `auth-env`.",
    );
  const filter = [
    { range: { "@timestamp": { gte: since, format: "epoch_millis" } } },
    { bool: { should: ["error.type", "error.stack_trace"].map((field) => ({ exists: { field } })) } },
    ...(source.query ? [{ query_string: { query: source.query } }] : []),
  ];
  const sort = [{ "@timestamp": { order: "asc", unmapped_type: "date", numeric_type: "date" } }];
  const search = { size: PAGE, _source: ECS_FIELDS, query: { bool: { filter } }, sort };
  let page = pageOf(await ask("POST", `${encodeURIComponent(source.index)}/_search?scroll=2m`, search));
  try {
    for (;;) {
      if (page.hits.hits.length > 0) yield page.hits.hits;
      // The cursor stays, so that the next poll reads what this one was not shown.
      if (page.timed_out || page._shards?.failed) throw new Error(`Only a part of ${source.index} could be searched.`);
      if (page.hits.hits.length === 0) return;
      page = pageOf(await ask("POST", "_search/scroll", { scroll: "2m", scroll_id: page._scroll_id }));
    }
  } finally {
    // The server drops a scroll by itself when its time is up.
    if (page._scroll_id) await ask("DELETE", "_search/scroll", { scroll_id: page._scroll_id }).catch(() => {});
  }
}

function pageOf(json: unknown): z.output<typeof pageSchema> {
  const { data } = pageSchema.safeParse(json);
  if (data) return data;
  throw new SetupError("The source's answer is no search result.", "Its `url` must be the cluster's, not Kibana's.");
}

/** The variable holds `USER:PASSWORD`, or an API key. */
export function authorization(source: AlertSource, env: NodeJS.ProcessEnv): { authorization?: string } {
  const variable = source["auth-env"];
  if (!variable) return {};
  const value = env[variable]?.trim();
  if (!value) throw new SetupError(`${variable} is not set.`, "Set it, or take `auth-env` out of its source.");
  return { authorization: value.includes(":") ? `Basic ${Buffer.from(value).toString("base64")}` : `ApiKey ${value}` };
}
