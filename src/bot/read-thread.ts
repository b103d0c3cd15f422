import { threadAt } from "../forges/addresses.ts";
import { asSetupError, orElse } from "../forges/api.ts";
import { connect, FORGES, hasCredentials } from "../forges/index.ts";
import type { Host } from "../run/host.ts";
import { reviewsOf, threadText } from "./tasks/thread-text.ts";

/** The whole thread at an issue's or a pull request's address. */
export async function readThread(
  address: string,
  { env, signal, emit }: Pick<Host, "env" | "signal" | "emit">,
): Promise<string> {
  const { repository, thread } = threadAt(address, env);
  const forge = connect(repository, env, signal);
  const { title, variables } = FORGES[repository.forge];
  const posts = Promise.all([forge.comments(thread), reviewsOf(forge, thread)]);
  const [topic, comments] = await Promise.all([
    forge.topic(thread),
    // GitLab shows even a public issue's comments only to a token.
    hasCredentials(FORGES[repository.forge], env) ? posts : posts.catch(orElse(null, 401)),
  ]).catch(asSetupError);
  if (!comments)
    emit({ type: "warning", text: `${title} shows comments only to a token. To read them, set ${variables.token}.` });
  return threadText(topic, comments?.flat() ?? []);
}
