import { z } from "zod";
import type { Connection } from "../adapter.ts";
import { Api, hasNextLink, orElse } from "../api.ts";
import { arrayOf, created, placeOf } from "../fields.ts";
import type { Comment, Forge } from "../forge.ts";
import { commentOf, sharedRoutes, summaryOf } from "../github/routes.ts";
import { comment, pullRequest, reviewComment } from "../github/shapes.ts";

const LABEL_COLOUR = "#8250df";

const review = comment.extend({ state: z.string(), comments_count: z.int() });

export function connect({ webUrl, slug, token, api: common }: Connection): Forge {
  const api = new Api({
    ...common,
    credentials: async (): Promise<Record<string, string>> => (token ? { authorization: `token ${token}` } : {}),
    paging: { parameter: "limit", size: 50, hasMore: hasNextLink },
  });
  const repo = `/repos/${slug}`;

  /** For the lists that are paged and say so with no link. */
  const everyPage = <Item>(path: string, item: z.ZodType<Item>): Promise<Item[]> =>
    api.list(path, arrayOf(item), (_, count) => count > 0);

  const shared = sharedRoutes(api, repo, {
    rightToAsk: "an account that is an administrator of the repository",
    byAuthor: "created_by",
  });

  return {
    ...shared,
    // Forgejo tells of failed runs since version 12, and lists their jobs since 16.
    failedJobs: (run) => shared.failedJobs(run).catch(orElse(null, 404)),
    ownName: async () => (await api.get("/user", z.object({ login: z.string() }))).login,
    remote: async () => ({ url: `${webUrl}/${slug}.git`, user: "darn", password: token }),
    async reviewComments(number) {
      const comments: Comment[] = [];
      for (const each of await everyPage(`${repo}/pulls/${number}/reviews`, review)) {
        if (each.state === "PENDING") continue;
        const path = `${repo}/pulls/${number}/reviews/${each.id}/comments`;
        const inline = each.comments_count > 0 ? await api.get(path, arrayOf(reviewComment)) : [];
        comments.push(
          ...summaryOf(each),
          ...inline.map((it) => commentOf(it, placeOf(it.path, it.position, it.diff_hunk))),
        );
      }
      return comments;
    },
    createPullRequest: ({ branch: head, base, title, body, isDraft }) =>
      api.send("POST", `${repo}/pulls`, { head, base, title: isDraft ? `WIP: ${title}` : title, body }, pullRequest),
    async labelPullRequest(number, name) {
      const known = await everyPage(`${repo}/labels`, created.extend({ name: z.string() }));
      const label =
        known.find((it) => it.name === name) ??
        (await api.send("POST", `${repo}/labels`, { name, color: LABEL_COLOUR }, created));
      await api.write("POST", `${repo}/issues/${number}/labels`, { labels: [Number(label.id)] });
    },
  };
}
