import { createHash, randomUUID } from "node:crypto";
import { DAY } from "../../core/time.ts";
import type { Cost } from "../../core/usage.ts";
import type { SqlValue } from "../../store/database.ts";
import type { Backend, Lane, Sql } from "../backend/backend.ts";
import { admissible, type LiveJob, type QueueLimits, type Spending } from "./admission.ts";

/** `key` is the same for a redelivery. Jobs of one `subject` run one at a time, in order. */
export type QueueEntry<Task> = {
  key: string;
  subject: string;
  repository: string;
  lane: Lane;
  task: Task;
  notBefore?: number;
};

/** A job as one worker holds it, and what it has cost. Once the lease has run out, nothing done through it has any effect. */
export type Lease<Task> = Cost & {
  id: number;
  token: string;
  subject: string;
  repository: string;
  task: Task;
  /** Counts this one. */
  tries: number;
  /** Why the job is to be given up. All that is left of such a job is to tell those who asked for it. */
  ending: string | null;
};

export type HeldLease = Pick<Lease<unknown>, "ending">;

type JobEnd = { state: "done" | "abandoned"; runId?: string | null; verdict?: string | null };

export const MAX_TRIES = 3;
const FIRST_DELAY = 15_000;
const COST = 'cost_usd AS "costUsd", unpriced_tokens AS "unpricedTokens"';

/** Ends a try that failed. The parameter is why. */
const AFTER_FAILURE = `state = 'waiting', lease = NULL,
  ending = COALESCE(ending, CASE WHEN tries >= ${MAX_TRIES} THEN ? END),
  lane = CASE WHEN tries >= ${MAX_TRIES} THEN 'errands' ELSE lane END`;

/** A job is `waiting`, then `ready` once the limits admit it, `running` under a lease, and `done` or `abandoned`. */
export class Queue<Task> {
  constructor(
    private readonly backend: Backend,
    readonly leaseMilliseconds: number,
    private readonly now: () => number = Date.now,
  ) {}

  /** Resolves once the job is on disk. False for one that was already there. */
  async add({ key, subject, repository, lane, task, notBefore = 0 }: QueueEntry<Task>): Promise<boolean> {
    const hash = createHash("sha256").update(key).digest("hex");
    const rows = await this.backend.query(
      `INSERT INTO jobs (key, subject, repository, lane, task, added_at, not_before) VALUES (?, ?, ?, ?, ?, ?, ?)
       ON CONFLICT (key) DO NOTHING RETURNING id`,
      ...[hash, subject, repository, lane, JSON.stringify(task), this.now(), notBefore],
    );
    return rows.length > 0;
  }

  /** For work that one job does as well as many, which would otherwise pile up behind a job that keeps failing. */
  async addUnlessWaiting(entry: QueueEntry<Task>): Promise<boolean> {
    const waiting = await this.backend.query(
      "SELECT id FROM jobs WHERE state = 'waiting' AND ending IS NULL AND subject = ?",
      entry.subject,
    );
    return waiting.length === 0 && this.add(entry);
  }

  /**
   * Takes back the jobs whose leases have run out, and offers the workers all that may start. Gives the repositories
   * that have a job which waits for money.
   */
  admit(limits: QueueLimits): Promise<Set<string>> {
    return this.backend.exclusively(async (sql) => {
      const now = this.now();
      const expire = `UPDATE jobs SET ${AFTER_FAILURE} WHERE state = 'running' AND lease_until < ?`;
      await sql.query(expire, "Its worker stopped answering.", now);
      const live = await sql.query<LiveJob>(
        `SELECT id, subject, repository, lane, state, not_before AS "notBefore", ${COST} FROM jobs
         WHERE state IN ('waiting', 'ready', 'running') ORDER BY id`,
      );
      if (!live.some(({ state }) => state === "waiting")) return new Set();
      const { admitted, overBudget } = admissible(live, await spentToday(sql, now), limits, now);
      for (const { id, lane } of admitted) {
        await sql.query("UPDATE jobs SET state = 'ready' WHERE id = ?", id);
        await this.backend.dispatch.offer(sql, lane, id);
      }
      return overBudget;
    });
  }

  take(lane: Lane): Promise<Lease<Task> | null> {
    return this.backend.transaction(async (sql) => {
      for (;;) {
        const id = await this.backend.dispatch.next(sql, lane);
        if (id === null) return null;
        const [row] = await sql.query<Lease<string>>(
          `UPDATE jobs SET state = 'running', tries = tries + 1, begun = 1, lease = ?, lease_until = ?
           WHERE id = ? AND state = 'ready' AND lane = ?
           RETURNING id, lease AS token, subject, repository, task, tries, ${COST}, ending`,
          ...[randomUUID(), this.now() + this.leaseMilliseconds, id, lane],
        );
        // There is no row for a job that was stopped after it had been offered.
        if (row) return { ...row, task: JSON.parse(row.task) };
      }
    });
  }

  /** Extends a lease and records what the job has cost so far. Null if the lease is lost. */
  renew(lease: Lease<Task>): Promise<HeldLease | null> {
    return this.update(lease, "lease_until = ?", this.now() + this.leaseMilliseconds);
  }

  async finish(lease: Lease<Task>, { state, runId = null, verdict = null }: JobEnd): Promise<boolean> {
    const change = "state = ?, lease = NULL, ended_at = ?, run_id = ?, verdict = ?";
    return (await this.update(lease, change, state, this.now(), runId, verdict)) !== null;
  }

  /** Tries again later, or gives the job up if that was its last try. */
  async fail(lease: Lease<Task>, error: string): Promise<void> {
    const delay = lease.tries === MAX_TRIES ? 0 : FIRST_DELAY * 4 ** ((lease.tries - 1) % MAX_TRIES);
    await this.update(lease, `${AFTER_FAILURE}, error = ?, not_before = ?`, error, error, this.now() + delay);
  }

  /** Hands a job back with its try unused, as a worker does that is shutting down. */
  async release(lease: Lease<Task>): Promise<void> {
    await this.update(lease, "state = 'waiting', lease = NULL, tries = tries - 1");
  }

  /** Hands a job back to be given up, with no further try. */
  async giveUp(lease: Lease<Task>, reason: string): Promise<void> {
    await this.update(lease, "state = 'waiting', lease = NULL, lane = 'errands', ending = COALESCE(ending, ?)", reason);
  }

  /** Ends a subject's jobs that came before job `before`. Running ones learn of it when they renew. Gives their number. */
  stop(subject: string, before: number, reason: string): Promise<number> {
    return this.backend.exclusively(async (sql) => {
      const stopped = await sql.query(
        `UPDATE jobs SET ending = ?, lane = 'errands', not_before = 0,
           state = CASE WHEN state = 'running' THEN state WHEN begun = 0 THEN 'abandoned' ELSE 'waiting' END,
           ended_at = CASE WHEN begun = 0 THEN CAST(? AS BIGINT) END
         WHERE subject = ? AND id < ? AND ended_at IS NULL AND ending IS NULL RETURNING id`,
        ...[reason, this.now(), subject, before],
      );
      return stopped.length;
    });
  }

  /** A redelivery of a job that is forgotten makes a new job. */
  async forget(endedBefore: number): Promise<void> {
    await this.backend.query("DELETE FROM jobs WHERE ended_at < ?", endedBefore);
  }

  private async update(lease: Lease<Task>, change: string, ...values: SqlValue[]): Promise<HeldLease | null> {
    const { id, token, costUsd, unpricedTokens } = lease;
    const sql = `UPDATE jobs SET ${change}, cost_usd = ?, unpriced_tokens = ? WHERE id = ? AND lease = ? RETURNING ending`;
    const [row] = await this.backend.query<HeldLease>(sql, ...values, costUsd, unpricedTokens, id, token);
    return row ?? null;
  }
}

/** What each job cost that has ended since midnight, UTC. */
export function spentToday(sql: Sql, now: number): Promise<Spending[]> {
  return sql.query(
    `SELECT repository, ${COST} FROM jobs WHERE ended_at >= ? AND cost_usd + unpriced_tokens > 0`,
    now - (now % DAY),
  );
}
