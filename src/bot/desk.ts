import { SetupError } from "../core/errors.ts";
import type { Forge } from "../forges/forge.ts";
import type { Repository } from "../forges/index.ts";
import { Home } from "../run/home.ts";
import type { Host } from "../run/host.ts";
import { withJournal } from "../run/journal.ts";
import type { Settings } from "../run/settings/schema.ts";
import { withClone } from "./clone/clone.ts";
import { settingsAt } from "./clone/settings.ts";
import type { Desk } from "./tasks/task.ts";

/** `seed` is a local repository with the same history, which spares most of a first fetch. */
type Opening = { repository: Repository; forge: Forge; host: Host; given: Settings; seed?: string };

/** Lends a clone with the default branch fetched and its settings read, and the journal. */
export async function withDesk<Value>(
  { repository, forge, host, given, seed }: Opening,
  use: (desk: Desk) => Promise<Value>,
): Promise<Value> {
  const home = new Home(host.env);
  const { defaultBranch, isPrivate } = await forge.describe();
  return withClone(home, repository, forge, async (clone) => {
    if (seed) await clone.git("fetch", "--quiet", "--no-tags", seed, "+HEAD:refs/seed");
    const tip = await clone.fetchBranch(defaultBranch);
    if (!tip) throw new SetupError(`${repository.slug} has no commit on ${defaultBranch}.`, "Push one first.");
    const settings = await settingsAt(clone, tip, home, given, host.emit);
    return withJournal(host, (journal) =>
      use({ repository, forge, clone, host: { ...host, journal }, settings, defaultBranch, tip, isPrivate }),
    );
  });
}
