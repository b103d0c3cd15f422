import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { Sql } from "./backend/backend.ts";
import { spentToday } from "./queue/queue.ts";

export type Metrics = { registry: Registry; deliveries: Counter<"sender" | "result">; acknowledgement: Histogram };

const STATES = ["waiting", "ready", "running", "done", "abandoned"];

/** The gauges are read from the database, so one server's page covers every worker. */
export function metricsOf(backend: Sql): Metrics {
  const registry = new Registry();
  const registers = [registry];
  const gauge = (name: string, help: string, labelNames: string[], read: (gauge: Gauge) => Promise<void>): Gauge =>
    new Gauge({
      name,
      help,
      labelNames,
      registers,
      collect() {
        this.reset();
        return read(this);
      },
    });
  const countBy = (column: string, where: string): Promise<{ name: string; jobs: number }[]> =>
    backend.query(`SELECT ${column} AS name, COUNT(*) AS jobs FROM jobs WHERE ${where} GROUP BY ${column}`);

  gauge("darn_jobs", "Jobs in the queue, by state.", ["state"], async (jobs) => {
    for (const state of STATES) jobs.set({ state }, 0);
    for (const row of await countBy("state", "repository <> ''")) jobs.set({ state: row.name }, row.jobs);
  });
  gauge("darn_verdicts", "Jobs in the queue that are done, by verdict.", ["verdict"], async (verdicts) => {
    for (const row of await countBy("verdict", "verdict IS NOT NULL")) verdicts.set({ verdict: row.name }, row.jobs);
  });
  gauge("darn_oldest_waiting_seconds", "The age of the oldest job that is not yet running.", [], async (age) => {
    const oldest = "SELECT MIN(added_at) AS since FROM jobs WHERE state IN ('waiting', 'ready')";
    const [row] = await backend.query<{ since: number | null }>(oldest);
    age.set(row?.since ? (Date.now() - row.since) / 1000 : 0);
  });
  gauge("darn_spent_today_usd", "What the jobs cost that have ended since midnight, UTC.", [], async (spent) => {
    for (const { costUsd } of await spentToday(backend, Date.now())) spent.inc(costUsd);
  });
  return {
    registry,
    deliveries: new Counter({
      name: "darn_deliveries_total",
      help: "Webhooks that this server answered.",
      labelNames: ["sender", "result"],
      registers,
    }),
    acknowledgement: new Histogram({
      name: "darn_acknowledgement_seconds",
      help: "The time that this server took to answer a webhook.",
      registers,
    }),
  };
}
