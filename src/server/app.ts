import { type Context, Hono } from "hono";
import { messageOf } from "../core/errors.ts";
import type { Access } from "../dashboard/access.ts";
import { dashboard } from "../dashboard/index.ts";
import { token } from "../forges/variables.ts";
import { bearerOf, isSameSecret } from "../http/auth.ts";
import type { Address } from "../http/listen.ts";
import { hookRoutes } from "./hooks/index.ts";
import { metricsOf } from "./metrics.ts";
import type { Service } from "./service.ts";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[?::1\]?)$/i;
const PROXY_HEADER = /^(forwarded|via|x-forwarded-.*|x-real-ip)$/;

export function buildApp(service: Service, access: Access, address: Address): Hono {
  const { env, backend, log } = service;
  const metricsToken = token(env, "DARN_METRICS_TOKEN");
  const metrics = metricsOf(backend);
  const { registry } = metrics;
  return new Hono()
    .get("/healthz", async (context) => {
      const isUp = await backend.query("SELECT 1").then(
        () => true,
        () => false,
      );
      return context.json({ status: isUp ? "ok" : "no database" }, isUp ? 200 : 503);
    })
    .get("/metrics", async (context) => {
      if (!(metricsToken ? isSameSecret(bearerOf(context), metricsToken) : isLocal(context, address)))
        return context.text("Set DARN_METRICS_TOKEN, and send it as a bearer token.", 401, {
          "www-authenticate": "Bearer",
        });
      return context.body(await registry.metrics(), 200, { "content-type": registry.contentType });
    })
    .route("/hooks", hookRoutes(service, metrics))
    .route("/", dashboard({ journal: backend.journal, access }))
    .onError((error, context) => {
      log("error", "request failed", { path: context.req.path, error: messageOf(error) });
      return context.text("darn could not answer. Its log says why.", 500);
    });
}

/** A proxy on this machine connects from loopback too, but says so, or passes on its own public name. */
function isLocal({ req }: Context, { host }: Address): boolean {
  const isPassedOn = Object.keys(req.header()).some((name) => PROXY_HEADER.test(name));
  return LOOPBACK.test(host) && LOOPBACK.test(new URL(req.url).hostname) && !isPassedOn;
}
