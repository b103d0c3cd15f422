import { z } from "zod";
import { showCommand } from "../../../core/command.ts";
import { Sources } from "../../../inspect/sources.ts";
import { submit } from "./submit.ts";
import { defineTool, type ToolContext, ToolError } from "./tool.ts";

/** Fewer characters stand in any text, and say nothing. */
const QUOTE_LENGTH = { least: 15, most: 600 };

export const dispute = defineTool({
  name: "dispute",
  description:
    "Submit again, and object to a reviewer's test that asks for a wrong result. `quote` gives the exact words that say so, from the report or from the project's file at `path`.",
  input: z.object({ quote: z.string().max(QUOTE_LENGTH.most), path: z.string().optional() }),
  effect: "decides",
  isOffered: ({ reviews, isDelegate, isAnswering }) => Boolean(reviews) && !isDelegate && !isAnswering,
  async run({ quote, path }, context) {
    const { reviews, attempts } = context;
    const last = attempts.at(-1);
    const test = reviews?.tests.findLast(
      ({ command }) => showCommand(command) === last?.judgement.counterExample?.command,
    );
    if (!reviews || !last || !test) throw new ToolError("No reviewer's test stands against your last submission.");
    if (test.dispute?.outcome === "upheld")
      throw new ToolError("A second reviewer has upheld that test. Mend the patch, or call give_up with a question.");

    const words = plainWords(quote);
    if (words.length < QUOTE_LENGTH.least) throw new ToolError("Quote a whole statement, not a word or two.");
    const source = path ?? "the report";
    if (!plainWords(textAt(path, context)).includes(words))
      throw new ToolError(`Those words do not stand in ${source}. Copy them exactly, or mend the patch.`);
    if (!test.dispute) await reviews.dispute(test, { quote: words, source });
    return submit.run({ summary: last.summary }, context);
  },
});

/** A file counts as it was before any edit. */
function textAt(path: string | undefined, { workspace, userWords }: ToolContext): string {
  if (path === undefined) return workspace.mask(userWords);
  const sources = new Sources(workspace.snapshot, [], workspace.guarded);
  const found = workspace.snapshot.resolve(path);
  if (!found || !sources.has(found)) throw new ToolError(`The project had no file ${path} before your edits.`);
  return workspace.mask(sources.text(found) ?? "");
}

/** Without line breaks, and the marks that begin a line of a comment or a quotation. */
function plainWords(text: string): string {
  return text
    .replace(/^[ \t]*(?:[#*>]+|\/\/+) /gm, "")
    .replace(/\s+/g, " ")
    .trim();
}
