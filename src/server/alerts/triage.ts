import { createHash } from "node:crypto";
import { escapeRegExp } from "../../core/text.ts";
import { DAY } from "../../core/time.ts";
import { describeEvent, type ErrorEvent, titleOf } from "../../report/alerts/event.ts";
import type { Sql } from "../backend/backend.ts";
import type { AlertRule } from "../config.ts";
import type { Service } from "../service.ts";
import { alertJob, entryOf } from "../tasks.ts";

/** From the least that can come of an event to the most. */
const EFFECTS = ["ignored", "counted", "duplicate", "capped", "stored"] as const;
export type TriageResult = (typeof EFFECTS)[number];

type TriageContext = Pick<Service, "config" | "backend" | "queue">;
type Cluster = { error: string; rule: AlertRule; events: (ErrorEvent & { at: number })[] };

/** Counts events, and stores a job for each error that has become frequent enough. Safe to repeat. */
export async function triage(
  events: readonly ErrorEvent[],
  context: TriageContext,
  now = Date.now(),
): Promise<TriageResult> {
  let most = 0;
  for (const cluster of clustersOf(events, context.config.rule, now)) {
    most = Math.max(most, EFFECTS.indexOf(await triageCluster(cluster, context, now)));
  }
  return EFFECTS[most] ?? "ignored";
}

function clustersOf(events: readonly ErrorEvent[], rules: readonly AlertRule[], now: number): Iterable<Cluster> {
  const clusters = new Map<string, Cluster>();
  for (const event of events) {
    const rule = rules.find((each) => applies(each, event));
    const at = Math.min(now, event.at ?? now);
    if (!rule || rule.outcome === "ignore" || at < now - rule.within * 1000) continue;
    const error = createHash("sha256").update(`${rule.repository} ${rule.outcome} ${event.group}`).digest("hex");
    const cluster = clusters.get(error) ?? { error, rule, events: [] };
    clusters.set(error, cluster);
    cluster.events.push({ ...event, at });
  }
  return clusters.values();
}

function applies(rule: AlertRule, { services, errorType, environment }: ErrorEvent): boolean {
  const fits = (pattern: string, name: string | null): boolean =>
    new RegExp(`^${pattern.split("*").map(escapeRegExp).join(".*")}$`, "s").test(name ?? "");
  return (
    [...services, null].some((name) => fits(rule.service, name)) &&
    fits(rule["error-type"], errorType) &&
    fits(rule.environment, environment)
  );
}

async function triageCluster(cluster: Cluster, { backend, queue }: TriageContext, now: number): Promise<TriageResult> {
  const { error, rule } = cluster;
  let began = await outbreakOf(cluster, backend, now);
  if (began === null) {
    if ((await count(cluster, backend, now)) < rule["at-least"]) return "counted";
    began = await backend.exclusively((sql) => beginOutbreak(cluster, sql, now));
    if (began === null) return "capped";
  }
  const newest = cluster.events.reduce((a, b) => (b.at > a.at ? b : a));
  const text = describeEvent(rule.variables ? newest : { ...newest, variables: {} });
  const alert = { title: titleOf(newest), text, release: newest.release, url: newest.url };
  // Every event offers the job again, in case the process that began the outbreak died before it stored one.
  const job = alertJob(rule, { key: `alert:${error}:${began}`, subject: `alert:${error}` }, alert);
  return (await queue.add(entryOf(job))) ? "stored" : "duplicate";
}

/** When the error last met its rule, if that was within its quiet days. */
async function outbreakOf({ error, rule }: Cluster, sql: Sql, now: number): Promise<number | null> {
  const known = "SELECT began_at AS began FROM outbreaks WHERE error = ? AND began_at > ?";
  const [row] = await sql.query<{ began: number }>(known, error, Math.round(now - rule["quiet-days"] * DAY));
  return row?.began ?? null;
}

/** Null once the repository has had its runs for the day: an outage raises many errors, and none is a bug of its own. */
async function beginOutbreak(cluster: Cluster, sql: Sql, now: number): Promise<number | null> {
  const { error, rule } = cluster;
  const meanwhile = await outbreakOf(cluster, sql, now);
  if (meanwhile !== null) return meanwhile;
  const repository = rule.repository?.toLowerCase() ?? "";
  const today = "SELECT COUNT(*) AS runs FROM outbreaks WHERE repository = ? AND began_at > ?";
  const [row] = await sql.query<{ runs: number }>(today, repository, now - DAY);
  if ((row?.runs ?? 0) >= rule["daily-runs"]) return null;
  const record =
    "INSERT INTO outbreaks VALUES (?, ?, ?) ON CONFLICT (error) DO UPDATE SET began_at = excluded.began_at";
  await sql.query(record, error, repository, now);
  return now;
}

/** How often the error was seen within its rule's time. */
async function count({ error, rule, events }: Cluster, backend: Sql, now: number): Promise<number> {
  const distinct = [...new Map(events.map((event) => [event.id, event])).values()];
  if (distinct.length >= rule["at-least"]) return distinct.length;
  // One statement is one write to the disk, however many events a page or a webhook holds.
  await backend.query(
    `INSERT INTO sightings VALUES ${distinct.map(() => "(?, ?, ?)").join(", ")} ON CONFLICT DO NOTHING`,
    // In one order, so that two servers never wait for each other's rows.
    ...distinct.sort((a, b) => (a.id < b.id ? -1 : 1)).flatMap(({ id, at }) => [error, id, at]),
  );
  const recent = "SELECT COUNT(*) AS seen FROM sightings WHERE error = ? AND at >= ?";
  const [row] = await backend.query<{ seen: number }>(recent, error, Math.round(now - rule.within * 1000));
  return row?.seen ?? 0;
}

/** Forgets what no rule looks back to. */
export async function forgetAlerts({ config, backend }: TriageContext, now: number): Promise<void> {
  await backend.query("DELETE FROM sightings WHERE at < ?", now - longestWindow(config.rule));
  await backend.query("DELETE FROM outbreaks WHERE began_at < ?", now - Math.max(DAY, longestQuiet(config.rule)));
}

export function longestWindow(rules: readonly AlertRule[]): number {
  return Math.ceil(Math.max(0, ...rules.map(({ within }) => within * 1000)));
}

export function longestQuiet(rules: readonly AlertRule[]): number {
  return Math.ceil(Math.max(0, ...rules.map((rule) => rule["quiet-days"] * DAY)));
}
