import { z } from "zod";
import { type Command, shellCommand } from "../../../core/command.ts";
import type { Patch } from "../../../core/patch.ts";
import type { CounterTest, TestedProposal } from "../../../core/review.ts";
import { clip, headAndTail } from "../../../core/text.ts";
import { approvalFor } from "../approvals/index.ts";
import { formatWork } from "../format/index.ts";
import { gitOperation, runCode, runCommand } from "../tools/execute.ts";
import { listDirectory } from "../tools/list-directory.ts";
import { lookupCode } from "../tools/lookup-code.ts";
import { patchFile } from "../tools/patch-file.ts";
import { readFile } from "../tools/read-file.ts";
import { searchCode } from "../tools/search-code.ts";
import { defineTool, type Tool } from "../tools/tool.ts";
import { writeFile } from "../tools/write-file.ts";

const MAX_REASON_LENGTH = 600;

/** Runs a command on the patch with the tests that are among `work`. */
export type TryTest = (command: Command, work: Patch) => Promise<TestedProposal>;

const reason = z
  .string()
  .trim()
  .transform((text) => clip(text.replace(/\s+/g, " "), MAX_REASON_LENGTH));

const letStand = defineTool({
  name: "let_stand",
  description: "End the review with no counter-example. `reason` says in one sentence what you tried.",
  input: z.object({ reason }),
  effect: "decides",
  run: async ({ reason }) => ({ output: "The patch stands.", ending: { by: "model", reason } }),
});

export function reviewerTools(patch: Patch, tryTest: TryTest, onRefuted: (test: CounterTest) => void): Tool[] {
  const refute = defineTool({
    name: "refute",
    description:
      "Name the command that runs only your test. It is run on clean copies, with the patch and without, and must fail with it. `reason` gives the input, the result and the right result, in one sentence.",
    input: z.object({ command: z.string(), reason }),
    effect: "decides",
    async run({ command, reason }, context) {
      const approval = await approvalFor(context, shellCommand(command), { isCheck: true });
      if (!approval.isAllowed) return { ok: false, output: approval.refusal };
      const own = context.work.filter((change) => !patch.some(({ path }) => path === change.path));
      const { writes } = await formatWork({ ...context, work: own });
      const work = context.work.map((change) => writes.find(({ path }) => path === change.path) ?? change);

      const tested = await tryTest(shellCommand(command), work);
      if (tested.kind === "refused") {
        const output = headAndTail(tested.output.trimEnd(), context.outputLimit / 2);
        return { ok: false, output: `Not accepted. ${tested.reason}\n${output}`, writes };
      }
      onRefuted({ ...tested.test, reason });
      return { output: "It fails with the patch.", ending: { by: "verifier", reason } };
    },
  });
  const working = [readFile, listDirectory, searchCode, lookupCode, patchFile, writeFile, runCommand, runCode];
  return [...working, gitOperation, refute, letStand];
}
