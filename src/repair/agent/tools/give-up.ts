import { z } from "zod";
import { patchKey } from "../../../core/patch.ts";
import { isTestFile } from "../../../languages/test-files.ts";
import type { Session } from "../session.ts";
import { defineTool } from "./tool.ts";

export const giveUp = defineTool({
  name: "give_up",
  description:
    "Stop without a fix. Say what you found and ruled out, and any `question` whose answer would let you go on.",
  input: z.object({ reason: z.string(), question: z.string().optional() }),
  effect: "decides",
  async run({ reason, question }, session) {
    await proposeTestEdit(session, reason);
    return {
      output: "Stopped.",
      ending: { by: "model", reason: `The model gave up: ${reason}`, question, isStuck: true },
    };
  },
});

/** A model that holds a test to be wrong leaves its correction. The verifier says whether that alone would do. */
async function proposeTestEdit({ work, referee, attempts, isDelegate }: Session, summary: string): Promise<void> {
  const { failure } = referee;
  const correctsTests = work.length > 0 && work.every(({ path, before }) => before && isTestFile(path));
  const wasJudged = attempts.some(({ judgement }) => patchKey(judgement.patch) === patchKey(work));
  if (isDelegate || failure?.check.author !== "user" || !correctsTests || wasJudged) return;
  const judgement = await referee.verify(work);
  if (judgement.verdict === "suspect") attempts.push({ by: "model", summary, judgement, failure });
}
