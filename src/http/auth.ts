import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import type { Context } from "hono";

/** Takes the same time wherever the two differ, and whatever their lengths. */
export function isSameSecret(given: string, expected: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(expected));
}

export function hexSignature(body: Buffer, secret: string): string {
  return createHmac("sha256", secret).update(body).digest("hex");
}

/** Empty for a request that has none. */
export function bearerOf({ req }: Context): string {
  return /^Bearer (.*)$/i.exec(req.header("authorization") ?? "")?.[1]?.trim() ?? "";
}
