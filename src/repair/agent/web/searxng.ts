import { z } from "zod";
import { MAX_HITS, type SearchEngine } from "./engine.ts";
import { addressOf, getJson, unavailable } from "./request.ts";

const REPLY = z.object({
  results: z.array(z.object({ url: z.string().nullish(), title: z.string().nullish(), content: z.string().nullish() })),
});

export function searxng(base: string): SearchEngine {
  return async (query, signal) => {
    const { status, body } = await getJson(addressOf(base, "/search", { q: query, format: "json" }), REPLY, signal);
    if (status === 403) throw unavailable("HTTP 403; its settings.yml must list json under search.formats");
    if (!body) throw unavailable(`HTTP ${status}, with no results`);
    return body.results
      .flatMap(({ url, title, content }) => (url ? { title: title ?? "", link: url, text: content ?? "" } : []))
      .slice(0, MAX_HITS);
  };
}
