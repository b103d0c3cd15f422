import { z } from "zod";
import { bearer } from "../../http/send.ts";
import type { Connection } from "../adapter.ts";
import { Api, hasNextLink, orElse, Refusal } from "../api.ts";
import { arrayOf, placeOf } from "../fields.ts";
import type { Forge } from "../forge.ts";
import { appId, appIdentity, type Identity } from "./app.ts";
import { commentOf, sharedRoutes, summaryOf } from "./routes.ts";
import { comment, pullRequest, reviewComment } from "./shapes.ts";

/** A workflow's own token may not ask who it is. */
const WORKFLOW_ACCOUNT = { login: "github-actions[bot]" };

export function connect({ webUrl, slug, env, token, api: common }: Connection): Forge {
  const options = {
    ...common,
    tokenVariable: appId(env) ? "the App's installation" : common.tokenVariable,
    paging: { parameter: "per_page", size: 100, hasMore: hasNextLink },
  };
  const identity: Identity = appId(env)
    ? appIdentity(env, slug, options)
    : {
        token: async () => token,
        name: async () =>
          (await api.get("/user", z.object({ login: z.string() })).catch(orElse(WORKFLOW_ACCOUNT, 403))).login,
      };
  const api: Api = new Api({ ...options, credentials: async (isStale) => bearer(await identity.token(isStale)) });
  const repo = `/repos/${slug}`;

  return {
    ...sharedRoutes(api, repo, {
      rightToAsk: "push access, or for an App read access to metadata",
      byAuthor: "creator",
      byBranch: (branch) => `&head=${encodeURIComponent(`${slug.split("/")[0]}:${branch}`)}`,
    }),
    ownName: identity.name,
    remote: async () => ({
      url: `${webUrl}/${slug}.git`,
      user: "x-access-token",
      password: await identity.token(false),
    }),
    async reviewComments(number) {
      const reviews = await api.list(`${repo}/pulls/${number}/reviews`, arrayOf(comment));
      const inline = await api.list(`${repo}/pulls/${number}/comments`, arrayOf(reviewComment));
      return [
        ...reviews.flatMap(summaryOf),
        ...inline.map((it) => commentOf(it, placeOf(it.path, it.line, it.diff_hunk))),
      ];
    },
    async createPullRequest({ branch: head, base, title, body, isDraft }) {
      try {
        return await api.send("POST", `${repo}/pulls`, { head, base, title, body, draft: isDraft }, pullRequest);
      } catch (error) {
        // Some plans have no drafts in private repositories.
        if (!(error instanceof Refusal && error.message.includes("Draft pull requests are not supported"))) throw error;
        return api.send("POST", `${repo}/pulls`, { head, base, title: `Draft: ${title}`, body }, pullRequest);
      }
    },
    labelPullRequest: (number, label) => api.write("POST", `${repo}/issues/${number}/labels`, { labels: [label] }),
  };
}
