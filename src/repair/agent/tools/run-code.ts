import { z } from "zod";
import { SNIPPET_SECONDS } from "../../../core/time-limits.ts";
import { allFacts } from "../../../languages/index.ts";
import { checkedProject } from "../prompts/machine.ts";
import { execute } from "./execute.ts";
import { defineTool, ToolError } from "./tool.ts";

const RUNNABLE = allFacts(({ snippet }) => snippet);
const NAMES = RUNNABLE.map(({ names }) => names[0]);
const CHOICE = `${NAMES.slice(0, -1).join(", ")} or ${NAMES.at(-1)}`;

export const runCode = defineTool({
  name: "run_code",
  description: `Run a ${CHOICE} snippet that can import the project, for up to ${SNIPPET_SECONDS} s.`,
  input: z.object({ language: z.string(), code: z.string() }),
  effect: "executes",
  run({ language, code }, context) {
    const snippet = RUNNABLE.find(({ names }) => names.includes(language.toLowerCase()));
    if (!snippet) throw new ToolError(`\`language\` must be ${CHOICE}. For others, write a file and use run_command.`);
    const command = snippet.command(code, checkedProject(context.workspace, context.failure));
    return execute(context, command, context.commandTimeoutSeconds ?? SNIPPET_SECONDS);
  },
});
