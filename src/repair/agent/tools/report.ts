import { z } from "zod";
import { defineTool } from "./tool.ts";

/** What `submit` is to a delegate, and to a model that answers a question: no verifier stands behind it. */
export const report = defineTool({
  name: "submit",
  description: "End your work. `summary` is all that its reader will get from you, so leave nothing out.",
  input: z.object({ summary: z.string() }),
  effect: "decides",
  isOffered: ({ isDelegate, isAnswering }) => isDelegate || isAnswering,
  run: async ({ summary }) => ({ output: "Reported.", ending: { by: "model", reason: summary } }),
});
