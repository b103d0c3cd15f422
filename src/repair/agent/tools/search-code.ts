import { z } from "zod";
import { isTestFile } from "../../../languages/test-files.ts";
import { grep } from "../files/grep.ts";
import { locate } from "../files/locate.ts";
import { defineTool, ToolError } from "./tool.ts";

const MAX_MATCHES = 60;

export const searchCode = defineTool({
  name: "search_code",
  description: "Search the project for text or a regular expression, or ask in plain words where something is done.",
  input: z.object({ query: z.string(), path: z.string().optional() }),
  effect: "reads",
  async run({ query, path }, { getCopy, findRelated }) {
    if (!query.trim() || /[\n\0]/.test(query)) throw new ToolError("`query` must be one line of text.");
    const copy = await getCopy();
    const within = path ? locate(copy, path) : null;
    if (within?.isBorrowed) throw new ToolError("To search installed packages, use grep through run_command.");

    const inTests = (match: string): number => Number(isTestFile(match.split(":", 1)[0] ?? ""));
    const matches = (await grep(copy.dir, within?.path ?? "", query)).sort((a, b) => inTests(a) - inTests(b));
    const rest = matches.length > MAX_MATCHES ? ["[More matches: narrow the query, or give a path.]"] : [];
    if (matches.length > 0) return [...matches.slice(0, MAX_MATCHES), ...rest].join("\n");

    const related = await findRelated(query);
    return related.length > 0 ? `No line matches. Code on that subject:\n${related.join("\n")}` : "No matches.";
  },
});
