import { unique } from "../../../core/text.ts";
import type { CallSpelling } from "../../../languages/facts/probe.ts";
import { parseFile } from "../../../languages/parse.ts";
import { is } from "../../../syntax/roles.ts";
import { partsOf } from "../../../syntax/tree.ts";
import type { CallSource, PublicName } from "../records.ts";
import { codeTerm, type Slot, slotsIn, type Term, termOf } from "./terms.ts";

/** `cost` says how far from an ordinary input the change tends to lead. */
export type CallChange = { how: string; place: string; cost: number };

/** A real call, or one that `changes` derived from the real call numbered `seed`. */
export type TriedCall = {
  origin: "tests" | "report" | "docs";
  seed: number;
  /** The first makes an object or gives the result. Each later one starts with `it`, which is what the first gave. */
  steps: Term[];
  changes: CallChange[];
  /** What to look at in place of the result: the object, or the last call's argument with this number. */
  shows?: "object" | number;
};

/** How far from an ordinary input its changes have probably led. */
export function strangenessOf({ changes }: TriedCall): number {
  return changes.reduce((sum, { cost }) => sum + cost, 0);
}

const REFERENCE = /\bdarnRef(\d+)_\b/g;

/** Reads and writes calls. In between, a function is an identifier of darn's, so that nothing varies its import. */
export class CallWriter {
  readonly functions: { file: string; label: string }[] = [];
  /** What the replayer said of each of `functions`. */
  names: PublicName[] = [];

  constructor(readonly spelling: CallSpelling) {}

  reference(file: string, label: string): string {
    const known = this.functions.findIndex((it) => it.file === file && it.label === label);
    return `darnRef${known === -1 ? this.functions.push({ file, label }) - 1 : known}_`;
  }

  labelOf(callee: string): string {
    return callee.replace(REFERENCE, (_, at) => this.functions[at]?.label ?? "");
  }

  /** Null unless each is one expression. `steps` are as a probe logs them. */
  async read(steps: readonly string[]): Promise<Term[] | null> {
    const terms: Term[] = [];
    for (const [at, step] of steps.entries()) {
      const source = step.replace(/\0([^\0]*):([^\0:]*)\0/g, (_, file, label) => this.reference(file, label));
      const root = (await parseFile(this.spelling.file, at === 0 ? source : `it${source}`))?.root;
      const [statement, ...others] = partsOf(root);
      const isOne = !root?.hasError && is(statement, "expressionStatement") && others.length === 0;
      if (statement && isOne) terms.push(termOf(statement));
      root?.tree.delete();
    }
    return terms.length === steps.length ? terms : null;
  }

  isPublic({ steps }: Pick<TriedCall, "steps">): boolean {
    return steps.every(({ source }) => [...source.matchAll(REFERENCE)].every(([, at]) => this.names[Number(at)]?.code));
  }

  sourceOf(call: TriedCall): CallSource {
    const imports: string[] = [];
    const named = (code: string): string =>
      code.replace(REFERENCE, (_, at) => {
        imports.push(this.names[at]?.setUp ?? "");
        return this.names[at]?.code ?? "";
      });
    const [setUp = "", last = ""] = this.statementsOf(call).map(named);
    return { setUp: unique(imports).sort().join("") + setUp, call: last };
  }

  private statementsOf({ steps, shows }: TriedCall): [setUp: string, call: string] {
    const { assign } = this.spelling;
    const kept = typeof shows === "number" ? argumentSlots(steps.at(-1))[shows] : undefined;
    const [first = "", ...later] = (kept ? steps.with(-1, kept.put(codeTerm("given"))) : steps).map((it) => it.source);
    const isOneLine = later.length < 2 && shows !== "object";
    const statements = isOneLine ? [first + (later[0]?.slice("it".length) ?? "")] : later;
    const last = kept ? "given" : shows === "object" ? "it" : statements.pop();
    const made = (kept ? assign("given", kept.term.source) : "") + (isOneLine ? "" : assign("it", first));
    return [made + statements.map((statement) => `${statement}; `).join(""), last ?? ""];
  }
}

/** The arguments of a step's last call. */
export function argumentSlots(step: Term | undefined): Slot[] {
  const slots = step ? slotsIn(step, new Set()) : [];
  const own = slots.find(({ term }) => term.kind === "arguments" && step?.source.endsWith(term.source))?.term;
  return slots.filter(({ term }) => own && "items" in own && own.items.includes(term));
}
