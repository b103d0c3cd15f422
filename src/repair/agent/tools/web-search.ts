import { z } from "zod";
import { defineTool, ToolError } from "./tool.ts";

export const webSearch = defineTool({
  name: "web_search",
  description: "Search the web about a library or an error message, in a few general words: no paths or project code.",
  input: z.object({ query: z.string() }),
  effect: "reads",
  isOffered: ({ searchEngine }) => searchEngine !== null,
  async run({ query }, context) {
    const { searchEngine } = context;
    if (!searchEngine) throw new ToolError("Web search is off.");
    return (await import("../web/index.ts")).searchTheWeb(context, searchEngine, query);
  },
});
