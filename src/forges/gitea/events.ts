import { createHash } from "node:crypto";
import { z } from "zod";
import { arrayOf, id } from "../fields.ts";
import { labelling, numbered, opening, type Readers, SHARED_READERS } from "../github/events.ts";

const labels = arrayOf(z.object({ name: z.string() }));
const issue = numbered.extend({ labels });

/** Where the event does not say which labels are new, all of an issue's count as one, or each would start a run. */
function allLabelsOf({ number, labels }: z.output<typeof issue>): { id: string; labels: string[] } {
  return { id: `label-${number}`, labels: labels.map(({ name }) => name) };
}

/** A review's payload holds neither its id nor its comments on lines. */
const review: Readers[string] = (payload) => {
  const { number } = z.object({ pull_request: z.object({ number: id }) }).parse(payload).pull_request;
  const digest = createHash("sha256").update(JSON.stringify(payload)).digest("hex").slice(0, 16);
  return { kind: "review", id: `review-${digest}`, thread: { kind: "pull-request", number } };
};

/** Webhooks use the first three names, and Actions the others. */
const REVIEW_EVENTS = [
  "pull_request_comment",
  "pull_request_approved",
  "pull_request_rejected",
  "pull_request_review",
  "pull_request_review_comment",
];

export const READERS: Readers = {
  ...SHARED_READERS,
  ...Object.fromEntries(REVIEW_EVENTS.map((name) => [`${name}.reviewed`, review])),
  "issues.opened"(payload) {
    const event = z.object({ issue }).parse(payload);
    return { ...opening("issue", event.issue), labelled: allLabelsOf(event.issue) };
  },
  "issues.label_updated"(payload) {
    const event = z.object({ issue, changes: z.object({ added_labels: labels }).nullish() }).parse(payload);
    if (event.changes) return labelling(payload, event.changes.added_labels);
    return { ...labelling(payload, []), ...allLabelsOf(event.issue) };
  },
};
