import { groupBy } from "../../core/group-by.ts";
import type { Mask } from "../../core/secrets/index.ts";
import { calledName } from "../../syntax/calls.ts";
import { within } from "../../syntax/roles.ts";
import { examplesIn } from "./examples.ts";
import type { RecordedCalls } from "./record.ts";
import type { Seed } from "./records.ts";
import type { WatchedFile } from "./watched.ts";

const MAX_SEEDS = 400;

type SeedSources = { recorded: RecordedCalls; watched: WatchedFile[]; report: string; pages: string[]; mask: Mask };

/** The real calls that may run changed code: those through the public interface, and the project's own. */
export function seedsFrom({ recorded, watched, report, pages, mask }: SeedSources): { outer: Seed[]; inner: Seed[] } {
  const tested = recorded.outer.filter(({ name }) => recorded.reaching.has(name));
  const commonestFirst = [...groupBy(tested, ({ name }) => name).values()].sort((a, b) => b.length - a.length).flat();
  const models = [...commonestFirst, ...untested(watched, recorded.reaching)];
  const docs = [...pages, ...watched.flatMap(({ file }) => file.text.match(/^[ \t]*>>> .*/gm)?.join("\n") ?? [])];
  const outer = [
    ...examplesIn(report, models, "report"),
    ...tested,
    ...docs.flatMap((page) => examplesIn(page, models, "docs")),
  ];
  // A secret with one letter changed would no longer be masked.
  const isOpen = ({ steps }: Seed): boolean => steps.every(({ args }) => !args || mask(args) === args);
  const usable = (seeds: Seed[]): Seed[] =>
    [...groupBy(seeds.filter(isOpen), ({ steps }) => JSON.stringify(steps)).values()]
      .flatMap((same) => same.slice(0, 1))
      .slice(0, MAX_SEEDS);
  return { outer: usable(outer), inner: usable(recorded.inner) };
}

/** Functions that only the docs may show in use: the changed ones, and those that call one that the tests reached. */
function untested(watched: WatchedFile[], reaching: ReadonlySet<string>): Seed[] {
  const functions = watched.flatMap((it) => it.functions).map((it) => ({ ...it, name: `${it.file}:${it.label}` }));
  const below = new Set(functions.filter((it) => it.isChanged || reaching.has(it.name)).map(({ label }) => label));
  return functions
    .filter(({ label, node }) => below.has(label) || within(node, "call").some((call) => below.has(calledName(call))))
    .map(({ name, file, label }) => ({ name, steps: [{ file, label, args: "" }], origin: "docs" }));
}
