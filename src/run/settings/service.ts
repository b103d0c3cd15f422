import { z } from "zod";
import { tryOr } from "../../core/errors.ts";
import { portOf, SERVICE_KINDS, type Service, VARIABLE_NAME } from "../../core/service.ts";

const text = (description: string): z.ZodOptional<z.ZodString> => z.string().min(1).optional().describe(description);
const sqlName = z.string().regex(/^[^\0\r\n]{1,63}$/, "a name has one line of at most 63 characters");

export const portSchema = z.int().min(1).max(65_535);

const serviceSchema = z
  .strictObject({
    kind: z.enum(SERVICE_KINDS).optional().describe("a built-in recipe"),
    start: text("or a shell line that starts the server"),
    port: portSchema.optional().describe("it is ready once this port accepts a connection"),
    host: z
      .string()
      .regex(/^\w[\w.-]*$/, "`host` must be a host name")
      .optional()
      .describe("a name under which the tests look for it"),
    user: sqlName.optional().describe("a superuser besides postgres"),
    password: text("the password that the tests send"),
    database: z
      .union([sqlName, z.array(sqlName).min(1)])
      .optional()
      .describe("the databases to create"),
    prepare: text("a shell line to run each time that it is ready, such as the migrations"),
    env: z
      .record(z.string().regex(VARIABLE_NAME), z.string(), {
        error: "`env` must map names of variables, which do not begin with DARN_, to text",
      })
      .optional()
      .describe("variables for the commands"),
  })
  .refine(({ kind, start }) => (kind === undefined) !== (start === undefined), "give either `kind` or `start`")
  .refine(({ kind, port }) => kind ?? port, "`start` needs a `port`")
  .refine(({ kind, password }) => kind ?? !password, "`password` is only for a `kind`")
  .refine(({ kind, user, database }) => kind === "postgres" || !(user ?? database), {
    error: "`user` and `database` are only for postgres",
  }) satisfies z.ZodType<Service>;

export const servicesSchema = z
  .array(serviceSchema, { error: "write each one as a [[service]] table" })
  .refine((services) => new Set(services.map(portOf)).size === services.length, "two services have one port");

/** The argument of `--service`: a kind, or a whole service as JSON. */
export function readServiceFlag(argument: string): unknown {
  return tryOr<unknown>({ kind: argument }, () => JSON.parse(argument));
}
