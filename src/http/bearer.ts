import type { Context } from "hono";

/** Empty for a request that has none. */
export function bearerOf({ req }: Context): string {
  return /^Bearer (.*)$/i.exec(req.header("authorization") ?? "")?.[1]?.trim() ?? "";
}
