import { z } from "zod";
import { languageOf } from "../../../languages/index.ts";
import { shell } from "../../../languages/shell/index.ts";
import { locate } from "../files/locate.ts";
import { defineTool } from "./tool.ts";

export const lookupCode = defineTool({
  name: "lookup_code",
  description: "Find a symbol's definition, references, or type and docs (hover). Give where it is used, if you know.",
  input: z.object({
    find: z.enum(["definition", "references", "hover"]),
    symbol: z.string(),
    path: z.string().optional(),
    line: z.number().optional(),
  }),
  effect: "reads",
  isOffered: ({ workspace }) => [...workspace.snapshot.files].some((path) => (languageOf(path) ?? shell) !== shell),
  async run({ path, symbol, ...rest }, { getCopy, getInspector, work }) {
    const located = path ? locate(await getCopy(), path) : undefined;
    return (await getInspector()).lookUp({ ...rest, symbol: symbol.trim(), path: located?.path }, work);
  },
});
