import { SetupError } from "../../core/errors.ts";
import { escapeRegExp, unique } from "../../core/text.ts";
import type { Comment, Forge, Person } from "../../forges/forge.ts";
import type { JobContext } from "../context.ts";
import { handleOf, SIGNATURE, sentencesTo } from "../mention.ts";

const DISMISSES = /\b(ignore|disregard)\b|忽略/i;
const NEGATES = /\b(not|never|skip|without|except)\b|n['’]t\b|不要/i;
const EVERYONE = /\b(all (of )?(the )?comments|(whole|entire) thread)\b|所有评论/i;

/** `askedFor` holds the untrusted comments that this request asks for, and `unread` names those that are left out. */
type ReadableComments = { comments: Comment[]; reviews: Comment[]; askedFor: Comment[]; unread: string[] };

/** Leaves out what people without write access wrote, unless someone with it has asked for it, now or before. */
export async function withoutUntrusted(
  { forge, host }: JobContext,
  said: readonly { body: string }[],
  comments: Comment[],
  reviews: Comment[],
): Promise<ReadableComments> {
  const all = [...comments, ...reviews];
  const untrusted = await untrustedAmong(forge, all);
  const askedForBy = (requests: readonly { body: string }[]): Comment[] =>
    [...untrusted].filter((it) =>
      requests.some(({ body }) => asksFor(handleOf(host.env), body, it, reviews.includes(it) ? reviews : comments)),
    );
  // darn's own comments repeat what a model said, which must not let anyone in.
  const requests = all.filter((it) => !untrusted.has(it) && !it.body.startsWith(SIGNATURE));
  const askedFor = askedForBy(said);
  for (const comment of [...askedFor, ...askedForBy(requests)]) untrusted.delete(comment);
  return {
    comments: comments.filter((it) => !untrusted.has(it)),
    reviews: reviews.filter((it) => !untrusted.has(it)),
    askedFor,
    unread: unique([...untrusted].flatMap(({ author }) => (author.isBot ? [] : author.name))),
  };
}

/** The comments of people with no write access. darn's own are not among them. */
async function untrustedAmong(forge: Forge, comments: readonly Comment[]): Promise<Set<Comment>> {
  const ownName = await forge.ownName();
  const mayWrite = new Map<string, boolean>();
  const found = new Set<Comment>();
  for (const comment of comments) {
    const { author, body } = comment;
    if (author.name === ownName && body.startsWith(SIGNATURE)) continue;
    if (!mayWrite.has(author.name)) mayWrite.set(author.name, await isKnownToWrite(forge, author));
    if (!mayWrite.get(author.name)) found.add(comment);
  }
  return found;
}

/**
 * Whether a request to darn asks for a comment: by its author's name, by a link to it, or with all others. It cannot
 * ask for one that follows it in `list`, which its writer had not seen.
 */
export function asksFor(handle: string, request: string, comment: Comment, list: readonly Comment[]): boolean {
  const place = list.findLastIndex(({ body }) => body === request);
  if (place !== -1 && list.indexOf(comment) > place) return false;
  const name = new RegExp(`(?<![\\w@/.-])@${escapeRegExp(comment.author.name)}(?![\\w/-]|\\.\\w)`, "i");
  const link = new RegExp(`://\\S+#[a-z_-]+${comment.id.replace(/\D/g, "")}(?!\\d)`, "i");
  const stances = sentencesTo(handle, request).flatMap((sentence) =>
    [name, link, EVERYONE]
      .map((pattern) => sentence.search(pattern))
      .filter((at) => at !== -1)
      .map((at) => !DISMISSES.test(sentence) && !NEGATES.test(sentence.slice(0, at))),
  );
  return stances.length > 0 && stances.every(Boolean);
}

/** A forge may refuse to say anything of an account that is deleted, or is an app's. */
function isKnownToWrite(forge: Forge, person: Person): Promise<boolean> {
  return forge.mayWrite(person).catch((error: unknown) => {
    if (error instanceof SetupError) return false;
    throw error;
  });
}
