import { groupBy } from "../../../core/group-by.ts";
import type { Mask } from "../../../core/secrets/index.ts";
import { calledName } from "../../../syntax/calls.ts";
import { within } from "../../../syntax/roles.ts";
import type { LoggedCall, RecordedCalls } from "../record.ts";
import type { WatchedFile } from "../watched.ts";
import type { CallWriter, TriedCall } from "./call.ts";
import { examplesIn } from "./examples.ts";
import { signatureOf } from "./signatures.ts";
import { isLiteral, type Term } from "./terms.ts";

const MAX_SEEDS = 300;
const MAX_BORROWERS = 12;
const CALLS_PER_BORROWER = 4;
const MAX_CALL_DEPTH = 3;

export type Seed = Pick<TriedCall, "origin" | "steps">;

type SeedSources = { recorded: RecordedCalls; watched: WatchedFile[]; report: string; pages: string[]; mask: Mask };
type Written = { origin: Seed["origin"]; steps: string[] };

/** The real calls that may run changed code: those through the public interface, and the project's own. */
export async function seedsFrom(sources: SeedSources, writer: CallWriter): Promise<{ outer: Seed[]; inner: Seed[] }> {
  const { recorded, watched, report, pages, mask } = sources;
  const tested = recorded.outer.filter(({ name }) => recorded.reaching.has(name));
  const ways = waysTo(sources, tested);
  const shownIn = async (text: string, origin: Seed["origin"]): Promise<Written[]> => {
    const examples: Written[] = [];
    for (const { name, list } of examplesIn(text, new Set(ways.keys()))) {
      const way = ways.get(name);
      if (!way || !(await areLiteral(list, writer))) continue;
      examples.push({ origin, steps: way.with(-1, `${way.at(-1)}${list}`) });
    }
    return examples;
  };
  const inSource = watched.flatMap(({ file }) => within(file.root, "comment", "string").map(({ text }) => text));
  const docs = [...pages, inSource.filter((text) => text.includes("\n")).join("\n")];
  const ofTests = ({ steps }: LoggedCall): Written => ({ origin: "tests", steps });
  const outer = [
    await shownIn(report, "report"),
    // The check's calls come first, and a long suite must leave room for the docs.
    tested.slice(0, (2 * MAX_SEEDS) / 3).map(ofTests),
    ...(await Promise.all(docs.map((page) => shownIn(page, "docs")))),
    borrowed(sources, tested),
  ];

  async function read(calls: Written[]): Promise<Seed[]> {
    const seeds: Seed[] = [];
    for (const [source, [first]] of groupBy(calls, ({ steps }) => steps.join())) {
      // A secret with one letter changed would no longer be masked.
      const steps = first && seeds.length < MAX_SEEDS && mask(source) === source && (await writer.read(first.steps));
      if (steps) seeds.push({ origin: first.origin, steps });
    }
    return seeds;
  }
  return { outer: await read(outer.flat()), inner: await read(recorded.inner.map(ofTests)) };
}

/** A report is data, so only literals are taken from it. */
async function areLiteral(list: string, writer: CallWriter): Promise<boolean> {
  const [call] = (await writer.read([`f${list}`])) ?? [];
  const isOnlyList = (term: Term | string): boolean =>
    typeof term !== "string" &&
    (term.kind === "code" ? term.parts.some(isOnlyList) : term.kind === "arguments" && isLiteral(term));
  return call?.kind === "code" && !list.includes("\0") && isOnlyList(call);
}

/** By the name that docs would use, the steps up to the last argument list. The empty name has the commonest. */
function waysTo(sources: SeedSources, tested: readonly LoggedCall[]): Map<string, string[]> {
  const ways = new Map<string, string[]>();
  const add = (label: string, steps: string[]): void => {
    for (const name of [label.split(/[.:]/).at(-1) ?? "", ""]) if (!ways.has(name)) ways.set(name, steps);
  };
  const commonestFirst = [...groupBy(tested, ({ name }) => name).values()].sort((a, b) => b.length - a.length);
  for (const { name, steps } of commonestFirst.flat()) {
    const callee = /^(new \(\0[^\0]*\0\)|\0[^\0]*\0|\.[\w$]+)\(/.exec(steps.at(-1) ?? "")?.[1];
    const maker = /^(new \(\0[^\0]*\0\)|\0[^\0]*\0)\(/.exec(steps[0] ?? "")?.[1];
    if (callee) add(callee.includes("\0") ? (callee.split("\0")[1] ?? "") : name, steps.with(-1, callee));
    else if (maker) add(name, [maker]);
  }
  for (const { file, label } of callersOfChange(sources)) add(label, [`\0${file}:${label}\0`]);
  return ways;
}

/** The changed functions, and those that call one by its name, or call such a function. */
function callersOfChange({ watched }: SeedSources) {
  const functions = watched.flatMap((it) => it.functions);
  const called = new Map(functions.map((it) => [it, within(it.node, "call").map(calledName)]));
  const found = new Set(functions.filter(({ isChanged }) => isChanged));
  for (let depth = 0; depth < MAX_CALL_DEPTH; depth++) {
    const names = new Set([...found].map(({ label }) => label.split(".").at(-1)));
    for (const it of functions) if (called.get(it)?.some((name) => names.has(name))) found.add(it);
  }
  return [...found];
}

/** A function that shares the changed code, and that no test calls, gets the arguments of one with a like signature. */
function borrowed(sources: SeedSources, tested: readonly LoggedCall[]): Written[] {
  const functions = sources.watched.flatMap((it) => it.functions);
  const firstParameters = new Map(functions.map((it) => [`${it.file}:${it.label}`, signatureOf(it.node)[0]?.name]));
  const untested = callersOfChange(sources).filter(
    ({ file, label }) => !/(^|\.)_/.test(label) && !sources.recorded.reaching.has(`${file}:${label}`),
  );
  return untested.slice(0, MAX_BORROWERS).flatMap(({ file, label }) => {
    const parameter = firstParameters.get(`${file}:${label}`);
    return tested
      .flatMap(({ name, steps }) => {
        const [own, last = ""] = [
          steps.length === 1 ? `\0${file}:${label}\0` : `.${label.split(".").at(-1)}`,
          steps.at(-1),
        ];
        const isSameClass = name.replace(/[^.:]*$/, "") === `${file}:${label}`.replace(/[^.:]*$/, "");
        if (steps.length > 1 && !isSameClass) return [];
        if (!parameter) return steps.length > 1 ? [steps.with(-1, `${own}()`)] : [];
        return firstParameters.get(name) === parameter
          ? [
              steps.with(
                -1,
                last.replace(/^\0[^\0]*\0|^\.[\w$]+/, () => own),
              ),
            ]
          : [];
      })
      .slice(0, CALLS_PER_BORROWER)
      .map((steps): Written => ({ origin: "docs", steps }));
  });
}
