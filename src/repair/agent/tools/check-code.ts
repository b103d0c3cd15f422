import { z } from "zod";
import { showProblems } from "../../../inspect/problem.ts";
import { locate } from "../files/locate.ts";
import { defineTool } from "./tool.ts";

export const checkCode = defineTool({
  name: "check_code",
  description: "Run the project's linters. Lists findings that you added, which submit rejects; or all in `path`.",
  input: z.object({ path: z.string().optional() }),
  effect: "reads",
  isOffered: ({ staticChecks }) => staticChecks.isAvailable,
  async run({ path }, { staticChecks, getCopy, work }) {
    const outcomes = path
      ? await staticChecks.allIn(locate(await getCopy(), path).path, work)
      : await staticChecks.added(work);
    const reports = outcomes.map((outcome) => {
      if ("failure" in outcome) return `${outcome.name} ${outcome.failure}.`;
      if (outcome.problems.length === 0) return `${outcome.name}: no ${path ? "" : "new "}findings.`;
      return `${outcome.name}:\n${showProblems(outcome.problems)}`;
    });
    return reports.join("\n") || `None of the project's linters reads ${path || "a file that you changed"}.`;
  },
});
