import { z } from "zod";
import type { RunStatus } from "../store/run-list.ts";
import { STATUSES } from "./status.ts";

export const PERIODS = [1, 7, 30, 90, 365] as const;

const blankOr = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> =>
  z.preprocess((value) => value || undefined, schema.optional());

/** The query of an address. A form sends the fields that were left blank too. */
export const filterSchema = z.object({
  q: blankOr(z.string().max(200)),
  outcome: blankOr(z.enum(Object.keys(STATUSES) as RunStatus[])),
  kind: blankOr(z.enum(["fix", "verify"])),
  days: blankOr(z.coerce.number().int().min(1).max(365)),
  page: blankOr(z.coerce.number().int().min(1).max(1_000_000)),
});
