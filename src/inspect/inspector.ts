import type { Patch } from "../core/patch.ts";
import { clip } from "../core/text.ts";
import type { Problem } from "../languages/facts/tools.ts";
import type { Copy } from "../workspace/copy.ts";
import { type Mentions, mentionsOf } from "./by-syntax.ts";
import type { ServerPool } from "./lsp/pool.ts";
import { hoverAt, placesOf, problemsIn } from "./lsp/queries.ts";
import { type Spot, showPlaces } from "./place.ts";
import { addedProblems } from "./problem.ts";
import { Sources } from "./sources.ts";

const MAX_HOVER_LENGTH = 1500;
const LOOKUP_SECONDS = 30;
/** Less, since nobody asked for an edit's diagnostics. */
const EDIT_SECONDS = 10;

export type Lookup = { find: "definition" | "references" | "hover"; symbol: string; path?: string; line?: number };

/** Answers questions about the code in one copy. Each is given the work that the copy holds at that moment. */
export class Inspector {
  constructor(
    private readonly copy: Copy,
    private readonly timeoutSeconds: number | null,
    private readonly servers: ServerPool,
  ) {}

  /** What a language server holds against `path` now, and did not before. Empty where no server answers. */
  async problemsAdded(path: string, workBefore: Patch, workAfter: Patch): Promise<Problem[]> {
    const [before, after] = [this.sourcesOf(workBefore), this.sourcesOf(workAfter)];
    const added = await this.servers.use(path, this.timeoutSeconds ?? EDIT_SECONDS, async (client) => {
      const old = await problemsIn(client, before, path);
      const fresh = await problemsIn(client, after, path);
      return addedProblems({ problems: old, sources: before }, { problems: fresh, sources: after });
    });
    return added ?? [];
  }

  /** By language server where one answers, and otherwise by name in the syntax trees. */
  async lookUp(lookup: Lookup, work: Patch): Promise<string> {
    const { symbol, path, line } = lookup;
    const sources = this.sourcesOf(work);
    const inFile = path === undefined ? undefined : spotIn(await mentionsOf(symbol, sources, [path]), line);
    const exact = inFile && (await this.byServer(lookup, sources, inFile));
    if (exact) return exact;

    const mentions = await mentionsOf(symbol, sources, sources.paths());
    // Of several definitions with one name, a server would speak of only one.
    const spot = inFile || mentions.definitions.length > 1 ? undefined : spotIn(mentions, undefined);
    return (spot && (await this.byServer(lookup, sources, spot))) || byName(lookup, sources, mentions);
  }

  close(): Promise<void> {
    return this.servers.close();
  }

  private byServer({ find }: Lookup, sources: Sources, spot: Spot): Promise<string | null> {
    return this.servers.use(spot.file, this.timeoutSeconds ?? LOOKUP_SECONDS, async (client) =>
      find === "hover"
        ? clip(await hoverAt(client, sources, spot), MAX_HOVER_LENGTH)
        : showPlaces(await placesOf(client, sources, spot, find), sources),
    );
  }

  private sourcesOf(work: Patch): Sources {
    return new Sources(this.copy.workspace.snapshot, work, this.copy.workspace.guarded);
  }
}

/** Models are often a line or two out, so the nearest mention counts. In `from cart import cart` it is the last. */
function spotIn({ uses, definitions }: Mentions, line: number | undefined): Spot | undefined {
  if (line === undefined) return definitions[0] ?? uses.at(-1);
  return uses.toReversed().sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line))[0];
}

function byName({ find, symbol }: Lookup, sources: Sources, { uses, definitions, isComplete }: Mentions): string {
  const described = definitions.map((it) => `${it.file}:${it.line}: ${it.signature}\n${it.summary}`.trim());
  const found =
    find === "hover"
      ? clip(described.join("\n"), MAX_HOVER_LENGTH)
      : showPlaces(find === "definition" ? definitions : uses, sources);
  const answer = found
    ? `Matched by name only:\n${found}`
    : `Found no ${find === "references" ? "use" : "definition"} of ${symbol} in the project.`;
  return isComplete ? answer : `${answer}\n[Too many files hold that name for all to be read. Try search_code.]`;
}
