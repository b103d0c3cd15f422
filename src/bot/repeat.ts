import { maskOf } from "../core/secrets/index.ts";
import type { Job } from "./job.ts";
import { intentOf, SIGNATURE, wordsTo } from "./mention.ts";
import type { Status } from "./status.ts";

const BARE = /^(please,? )?@\S+( please,?)?( fix( this| it)?)?(,? please)?[.!]*$/i;

/**
 * Whether a request is one that darn has just served: it came before the last run ended, and brings no word that the
 * run had not read. An issue that is opened with both a mention and the label makes two such requests.
 */
export async function isRepeat(job: Job, { forge, memory, comments }: Status, handle: string): Promise<boolean> {
  if ((job.kind !== "label" && job.kind !== "mention") || !job.at || job.at > memory.servedAt) return false;
  // A run reads the thread just before it makes its comment.
  const unread = comments.slice(comments.findLastIndex(({ body }) => body.startsWith(SIGNATURE)) + 1);
  if (!unread.every(({ body }) => isBare(body, handle))) return false;
  if (job.kind === "label" || isBare(job.text, handle)) return true;
  if (intentOf(wordsTo(handle, job.text) ?? "") !== "change") return false;
  // The service's queue keeps a mention masked.
  const mask = maskOf({});
  return mask(job.text) === mask((await forge.topic(job.thread)).body);
}

/** A mention that says no more than a label does. */
function isBare(text: string, handle: string): boolean {
  return BARE.test(text.trim()) && wordsTo(handle, text) !== null;
}
