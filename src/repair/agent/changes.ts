import { type Patch, sameState } from "../../core/patch.ts";

/** What turns the files of one state of the work into those of a later one. Both are patches on the snapshot. */
export function changesBetween(earlier: Patch, later: Patch): Patch {
  const originals = new Map([...earlier, ...later].map(({ path, before }) => [path, before]));
  const [was, is] = [earlier, later].map(
    (patch) => new Map([...originals, ...patch.map(({ path, after }) => [path, after] as const)]),
  );
  return [...originals.keys()]
    .map((path) => ({ path, before: was?.get(path) ?? null, after: is?.get(path) ?? null }))
    .filter(({ before, after }) => !sameState(before, after));
}
