import { type Context, Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { messageOf, SetupError } from "../core/errors.ts";
import type { Journal, RunRow } from "../store/journal.ts";
import { listRuns, type RunFilter } from "../store/run-list.ts";
import { statisticsOf } from "../store/statistics.ts";
import type { Access } from "./access.ts";
import { filterSchema } from "./filter.ts";
import { readRun, steeringOf, versionOf } from "./run-record.ts";
import type { RunStarter } from "./starter.ts";
import { chartsPage } from "./views/charts.ts";
import { problemPage, signInPage } from "./views/notices.ts";
import { securityHeaders } from "./views/page.ts";
import { runPage } from "./views/run.ts";
import { runsPage } from "./views/runs.ts";

/** Without a `starter`, the pages offer no way to resume or repeat a run. */
type DashboardOptions = { journal: Journal; access: Access; starter?: RunStarter };

const PATHS = ["/", "/charts", "/runs/*", "/sign-in"];
const MAX_FORM_BYTES = 64 * 1024;
const CHART_DAYS = 30;

/** The dashboard, to be mounted at the root. It guards its own paths and touches no others. */
export function dashboard(options: DashboardOptions): Hono {
  const { journal, access, starter } = options;
  const app = new Hono();
  const limit = bodyLimit({ maxSize: MAX_FORM_BYTES, onError: () => refuse(413, "That text is longer than 64 KiB.") });
  for (const path of PATHS) app.use(path, guard(access), limit);

  app.get("/", async (context) => {
    const filter = filterOf(context);
    return context.html(runsPage(await listRuns(journal, filter), filter));
  });
  app.get("/charts", async (context) => {
    return context.html(chartsPage(await statisticsOf(journal, filterOf(context).days ?? CHART_DAYS)));
  });
  app.get("/runs/:id", async (context) => {
    const row = await runOf(context, journal);
    const version = await versionOf(journal, row);
    context.header("etag", version);
    if (context.req.header("if-none-match") === version) return context.body(null, 304);
    const view = { isServed: true, canStart: Boolean(starter), showsAll: context.req.query("steps") === "all" };
    return context.html(runPage(await readRun(journal, row), view));
  });
  app.post("/runs/:id/:action{approve|deny|cancel|resume|repeat}", async (context) => {
    const id = await act(context.req.param("action"), await runOf(context, journal), await formOf(context), options);
    return context.redirect(`/runs/${id}`, 303);
  });
  app.post("/sign-in", async (context) => {
    const { token, next = "" } = await formOf(context);
    if (!access.isToken(token)) return context.html(signInPage(next, true), 401);
    access.signIn(context);
    return context.redirect(/^\/(charts|runs\/[\w-]+)$/.test(next) ? next : "/", 303);
  });

  return app.onError((error, context) => {
    const status = error instanceof HTTPException ? error.status : error instanceof SetupError ? 409 : 500;
    return context.html(problemPage(status, messageOf(error)), status);
  });
}

function guard(access: Access): MiddlewareHandler {
  return async (context, next) => {
    for (const [name, value] of Object.entries(securityHeaders())) context.header(name, value);
    const refusal = access.refusalOf(context);
    if (refusal) refuse(403, refusal);

    const { pathname, searchParams } = new URL(context.req.url);
    const token = searchParams.get("token");
    if (context.req.method === "GET" && access.isToken(token)) {
      access.signIn(context);
      searchParams.delete("token");
      return context.redirect(searchParams.size > 0 ? `${pathname}?${searchParams}` : pathname, 303);
    }
    if (pathname === "/sign-in" || access.admits(context)) return next();
    return context.html(signInPage(pathname, token !== null), 401, { "www-authenticate": "Bearer" });
  };
}

type Form = Record<string, string | undefined>;

/** Gives the id of the run to show next. */
async function act(action: string, row: RunRow, form: Form, { journal, starter }: DashboardOptions): Promise<string> {
  const { id } = row;
  if (action === "resume" || action === "repeat") {
    if (!starter) refuse(409, "This server takes no run up again. Ask for the fix again where you first did.");
    if (row.state === "running") refuse(409, `Run ${id} is still running.`);
    return action === "resume" ? starter.resume(id, form.answer?.trim() || undefined) : starter.repeat(id);
  }
  const { liveKey: sitting, questions } = (await steeringOf(journal, row)) ?? refuse(409, `Run ${id} is not running.`);
  if (action === "cancel") {
    await journal.append(id, "orders", { sitting, type: "cancel" });
  } else {
    const { key } =
      questions.find(({ key }) => key === form.question) ?? refuse(409, "That question is no longer open.");
    await journal.append(id, "orders", { sitting, type: "answer", question: key, isYes: action === "approve" });
  }
  return id;
}

function runOf(context: Context, journal: Journal): Promise<RunRow> {
  return journal.find(context.req.param("id") ?? "").catch((error: unknown) => {
    throw error instanceof SetupError ? new HTTPException(404, error) : error;
  });
}

function filterOf(context: Context): RunFilter {
  const { data, error } = filterSchema.safeParse(context.req.query());
  return data ?? refuse(400, `This address has a filter that darn does not know.\n${z.prettifyError(error)}`);
}

async function formOf(context: Context): Promise<Form> {
  return Object.fromEntries(new URLSearchParams(await context.req.text()));
}

function refuse(status: HTTPException["status"], message: string): never {
  throw new HTTPException(status, { message });
}
