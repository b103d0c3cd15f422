import type { Comment, Topic } from "../../forges/forge.ts";
import { SIGNATURE } from "../mention.ts";
import { tellsOfDelivery, withoutReceipt } from "../wording.ts";
import { threadText } from "./thread-text.ts";

/**
 * A thread up to darn's last delivery, and how many comments that is. It is no part of the next report: a new test
 * must fail with the error that the report names, and the one that was fixed will not come again. `reviews`
 * are the review comments from before it.
 */
export function deliveredPart(
  topic: Topic,
  comments: readonly Comment[],
  reviews: readonly Comment[],
): { text: string; comments: number } | null {
  const count = comments.findLastIndex(({ body }) => body.startsWith(SIGNATURE) && tellsOfDelivery(body)) + 1;
  if (count === 0 && reviews.length === 0 && shortened(topic).body === topic.body) return null;
  return {
    text: threadText(shortened(topic), [...reviews, ...comments.slice(0, count).map(shortened)]),
    comments: count,
  };
}

function shortened<Post extends { body: string }>(post: Post): Post {
  return post.body.startsWith(SIGNATURE) ? { ...post, body: withoutReceipt(post.body) } : post;
}
