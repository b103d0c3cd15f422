import { SetupError } from "../core/errors.ts";
import { once } from "../core/once.ts";
import type { SearchEngine } from "../repair/agent/web/engine.ts";
import type { Settings } from "./settings/schema.ts";

/** The web search that the settings enable, if any. Its code is loaded with the first query. */
export function chooseSearchEngine({ webSearch, webSearchUrl: url }: Settings): SearchEngine | null {
  if (!webSearch) return null;
  if (webSearch === "searxng" && !url) {
    throw new SetupError("Web search through SearXNG needs its address.", "Give it with `--web-search-url`.");
  }
  const load = once(
    async (): Promise<SearchEngine> =>
      webSearch === "searxng" && url
        ? (await import("../repair/agent/web/searxng.ts")).searxng(url)
        : (await import("../repair/agent/web/stack-overflow.ts")).stackOverflow(url),
  );
  return async (query, signal) => (await load())(query, signal);
}
