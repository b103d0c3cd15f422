import { z } from "zod";
import { execute } from "./execute.ts";
import { defineTool } from "./tool.ts";

export const gitOperation = defineTool({
  name: "git_operation",
  description: 'Run git on a throwaway clone, e.g. ["log","-5"], ["blame","FILE"] or ["diff"]. No commit is needed.',
  input: z.object({ args: z.array(z.string()) }),
  effect: "executes",
  run: ({ args }, context) =>
    execute(context, ["git", ...args.slice(args[0] === "git" ? 1 : 0)], context.commandSeconds),
});
