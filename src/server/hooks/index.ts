import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { messageOf } from "../../core/errors.ts";
import { clip } from "../../core/text.ts";
import type { Metrics } from "../metrics.ts";
import type { Service } from "../service.ts";
import { elasticHook } from "./elastic.ts";
import { forgeHook } from "./forge.ts";
import { type Hook, type HookAnswer, UNAUTHORIZED } from "./hook.ts";
import { sentryHook } from "./sentry.ts";

const HOOKS: Record<string, Hook> = {
  github: forgeHook("github"),
  gitlab: forgeHook("gitlab"),
  gitea: forgeHook("gitea"),
  sentry: sentryHook,
  elastic: elasticHook,
};

const STATUSES: Record<HookAnswer["result"], number> = {
  stored: 202,
  duplicate: 200,
  counted: 200,
  capped: 200,
  ignored: 200,
  malformed: 400,
  unauthorized: 401,
  "too-large": 413,
  unavailable: 503,
};

const MAX_MEBIBYTES = 5;
const MAX_PATH_LENGTH = 100;

export function hookRoutes(service: Service, metrics: Metrics): Hono {
  const secret = service.env.DARN_WEBHOOK_SECRET?.trim();
  const routes = new Hono();
  for (const [sender, hook] of Object.entries(HOOKS)) {
    const respond = (answer: HookAnswer, error?: string): Response => {
      const status = STATUSES[answer.result];
      metrics.deliveries.inc({ sender, result: answer.result });
      service.log(status >= 500 ? "error" : status >= 400 ? "warn" : "info", "delivery", { sender, ...answer, error });
      return Response.json(answer, { status });
    };
    const onError = (): Response => respond({ result: "too-large", reason: `The limit is ${MAX_MEBIBYTES} MiB.` });

    routes.post(`/${sender}`, bodyLimit({ maxSize: MAX_MEBIBYTES * 2 ** 20, onError }), async ({ req }) => {
      if (!secret) return respond({ ...UNAUTHORIZED, reason: "DARN_WEBHOOK_SECRET is not set where darn serves." });
      const stopTimer = metrics.acknowledgement.startTimer();
      try {
        return respond(
          await hook({ headers: req.header(), body: Buffer.from(await req.arrayBuffer()), secret }, service),
        );
      } catch (error) {
        return respond({ result: "unavailable", reason: "Nothing was stored. Send it again." }, messageOf(error));
      } finally {
        stopTimer();
      }
    });
  }
  return routes.all("/*", (context) => {
    const reason = `Send webhooks by POST to /hooks/{${Object.keys(HOOKS)}}. Forgejo's go to gitea.`;
    service.log("warn", "no such hook", { method: context.req.method, path: clip(context.req.path, MAX_PATH_LENGTH) });
    return context.json({ result: "unknown", reason }, 404);
  });
}
