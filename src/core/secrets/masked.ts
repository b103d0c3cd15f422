import type { Command } from "../command.ts";
import type { Mask } from "./spans.ts";

/** Fields that darn fills and reads back. No text from outside is put in one. */
const OWN_FIELDS = new Set([
  ...["id", "type", "kind", "stage", "thread", "role", "by", "verdict", "at", "time"],
  ...["file", "files", "folder", "patchFile", "receiptFile", "commit", "baseCommit", "patchSha256"],
]);

/** Plain data with its texts masked. darn's own fields and the bytes of a patch stay exact. */
export function masked<Value>(value: Value, { mask }: { mask: Mask }): Value {
  function visit(part: unknown, field: string): unknown {
    if (typeof part === "string") return OWN_FIELDS.has(field) ? part : mask(part).toWellFormed();
    // A provider refuses signed reasoning that has changed. The model wrote it from masked text.
    if (field === "replay") return part;
    if (typeof part !== "object" || part === null || part instanceof Uint8Array) return part;
    if (Array.isArray(part))
      return field === "command" && part.every((word) => typeof word === "string")
        ? maskedCommand(part, mask)
        : part.map((item) => visit(item, field));
    const entries = Object.entries(part).filter(([, item]) => item !== undefined);
    return Object.fromEntries(entries.map(([name, item]) => [name, visit(item, name)]));
  }
  return visit(value, "") as Value;
}

/** The words are read together, since a flag says what the next one is. */
export function maskedCommand(command: Command, mask: Mask): Command {
  return command.length === 0 ? command : mask(command.join("\0")).toWellFormed().split("\0");
}
