import { z } from "zod";
import { id, placeOf } from "../fields.ts";
import type { Person } from "../forge.ts";

/** The accounts behind project and group access tokens, and service accounts. A webhook does not mark them. */
const BOT_NAME = /^((project|group)_\d+_bot|service_account_)/;

export const person = z
  .object({ id, username: z.string(), bot: z.boolean().optional() })
  .transform(({ id, username, bot }): Person => ({ id, name: username, isBot: bot ?? BOT_NAME.test(username) }));

export const position = z
  .object({ new_path: z.string().nullish(), new_line: z.int().nullish() })
  .nullish()
  .transform((at) => placeOf(at?.new_path, at?.new_line));

/** A note's mark has two names, of which `confidential` is the older. */
export const PRIVACY = { internal: z.boolean().nullish(), confidential: z.boolean().nullish() };

/** Only members may read such a note, and anyone may read what darn writes. */
export function isInternal(note: { internal?: boolean | null; confidential?: boolean | null }): boolean {
  return Boolean(note.internal || note.confidential);
}
