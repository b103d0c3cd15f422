import { SetupError } from "../../core/errors.ts";
import type { Comment, Thread } from "../../forges/forge.ts";
import { digestOf } from "../job.ts";
import type { Intent } from "../mention.ts";
import { branchFor } from "./branches.ts";
import { mendedPart } from "./mended.ts";
import { sift } from "./strangers.ts";
import type { Desk, Remark, Task } from "./task.ts";
import { quote, quoteComment, reviewsOf, threadText } from "./thread-text.ts";

/** What someone with write access asks for in a thread. A label says nothing more than that it is wanted. */
export type Ask = { thread: Thread; intent: Intent; said: Pick<Comment, "body" | "place">[]; comments: Comment[] };

const REQUEST = "The request, from a maintainer";
const HEADINGS: Partial<Record<Intent, string>> = {
  question: "A maintainer's question",
  approve: "A maintainer approves the commands that were refused. Run them again, exactly as they were",
  deny: "A maintainer denies the commands that were refused. Go on without them",
};
const CONFIDENTIAL = "The issue is confidential, and a pull request would not be.";

type Start = Pick<Task, "commit" | "isTrusted" | "target">;

export async function askedTask(
  desk: Desk,
  { thread, intent, said, comments: allComments }: Ask,
  runs: string[],
  mendedReviews: readonly string[],
): Promise<Task | Remark> {
  const { forge } = desk;
  const [topic, allReviews] = await Promise.all([forge.topic(thread), reviewsOf(forge, thread)]);
  const start =
    thread.kind === "issue"
      ? await startOfIssue(desk, thread.number, runs)
      : await startOfPullRequest(desk, thread.number);
  if (!start) return { parts: ["This pull request is closed, so darn leaves it alone."] };

  const { comments, reviews, askedFor, unread } = await sift(desk, said, allComments, allReviews);
  const isContext = ({ body }: Comment): boolean => !said.some((it) => it.body === body);
  const earlier = reviews.filter((it) => isContext(it) && mendedReviews.includes(digestOf(it.id)));
  const mended = start.target.kind === "branch" ? mendedPart(topic, comments, earlier) : null;
  const context = [...comments.slice(mended?.comments ?? 0), ...reviews.filter((it) => !earlier.includes(it))].filter(
    isContext,
  );
  const request = said.map((it) =>
    quote(HEADINGS[intent] ?? REQUEST, it.body === topic.body ? { ...it, body: "See the description." } : it),
  );
  return {
    ...start,
    ...(topic.isConfidential && { target: { kind: "comment", why: CONFIDENTIAL } }),
    background: mended?.text,
    reviews: reviews.map(({ id }) => digestOf(id)),
    report:
      [...(mended ? context.map(quoteComment) : [threadText(topic, context)]), ...request].join("\n\n") || REQUEST,
    reply: [...askedFor.map(quoteComment), ...request].join("\n\n") || undefined,
    unread,
    wants: intent === "question" ? "answer" : "change",
  };
}

async function startOfIssue(desk: Desk, number: string, runs: string[]): Promise<Start> {
  const { target, commit } = await branchFor(desk, {
    name: `issue-${number}`,
    base: desk.defaultBranch,
    lead: `Fixes #${number}.`,
    runs,
  });
  return { commit: commit ?? desk.tip, isTrusted: true, target };
}

async function startOfPullRequest({ forge, clone }: Desk, number: string): Promise<Start | null> {
  const { isOpen, isFromFork, branch, ref, url } = await forge.pullRequest(number);
  if (!isOpen) return null;
  const commit = await (isFromFork ? clone.fetch(ref) : clone.fetchBranch(branch));
  if (!commit) throw new SetupError("The pull request's branch is gone.", "Restore it.");
  const why = "The branch is in a fork, where darn cannot push.";
  return {
    commit,
    isTrusted: !isFromFork,
    target: isFromFork ? { kind: "comment", why } : { kind: "branch", branch, url },
  };
}
