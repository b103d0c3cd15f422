import { SetupError } from "../core/errors.ts";
import { type Mask, maskOf } from "../core/secrets/index.ts";
import type { Adapter } from "./adapter.ts";
import { cnb } from "./cnb/index.ts";
import type { Forge } from "./forge.ts";
import { gitea } from "./gitea/index.ts";
import { github } from "./github/index.ts";
import { gitlab } from "./gitlab/index.ts";
import { token, variable } from "./variables.ts";

/** Gitea comes before GitHub, because its CI also sets GitHub's variables. */
export const FORGES = { gitea, github, gitlab, cnb } satisfies Record<string, Adapter>;

export type ForgeName = keyof typeof FORGES;

export const FORGE_NAMES = Object.keys(FORGES) as ForgeName[];

/** `slug` is `owner/name`, with any groups between. */
export type ForgeRepository = { forge: ForgeName; slug: string };

/** A slug goes into routes and addresses as it is, so it may hold nothing that would change one. */
export function isSlug(slug: string): boolean {
  const parts = slug.split("/");
  return parts.length > 1 && parts.every((part) => /^[\p{L}\p{N}_.-]+$/u.test(part) && !/^\.\.?$/.test(part));
}

export function connect({ forge, slug }: ForgeRepository, env: NodeJS.ProcessEnv, signal: AbortSignal): Forge {
  const { title, variables, site, isApp, connect } = FORGES[forge];
  const found = site(env);
  if (!found) throw new SetupError(`darn does not know where ${title} is.`, `Set ${variables.url}.`);
  if (!isSlug(slug)) throw new SetupError(`"${slug}" is no repository's name.`, "Write it as owner/name.");
  const secret = isApp?.(env) ? null : token(env, variables.token, ...variables.otherTokens);
  const api = { title, baseUrl: found.apiUrl, tokenVariable: variables.token, signal };
  return masking(connect({ webUrl: found.webUrl, slug, env, token: secret ?? "", api }), maskOf(env));
}

export function hasCredentials({ variables, isApp }: Adapter, env: NodeJS.ProcessEnv): boolean {
  return isApp?.(env) || variable(env, variables.token, ...variables.otherTokens) !== null;
}

/** A run masks its own result. This also covers what comes from elsewhere, such as an alert's title or an error. */
function masking(forge: Forge, mask: Mask): Forge {
  return {
    ...forge,
    addComment: (thread, body) => forge.addComment(thread, mask(body)),
    editComment: (thread, id, body) => forge.editComment(thread, id, mask(body)),
    createIssue: (title, body) => forge.createIssue(mask(title), mask(body)),
    createPullRequest: (proposal) =>
      forge.createPullRequest({ ...proposal, title: mask(proposal.title), body: mask(proposal.body) }),
  };
}

/** Without a token, darn can only read what is public. */
export function connectToWrite(repository: ForgeRepository, env: NodeJS.ProcessEnv, signal: AbortSignal): Forge {
  const { title, variables } = FORGES[repository.forge];
  if (!hasCredentials(FORGES[repository.forge], env))
    throw new SetupError(`There is no token for ${title}.`, `Set ${variables.token}.`);
  return connect(repository, env, signal);
}
