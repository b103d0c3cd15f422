import { adds } from "../changes.ts";
import { codeOf } from "../tokens.ts";
import type { Kind } from "./kind.ts";

/** Waiting for a value changes nothing but whether it is there yet. */
export const awaiting: Kind = {
  name: "the `await`",
  among({ diff: { changes } }) {
    const waits = changes.filter((change) => adds(change, /^(async|(\( )?await|\. await)$/));
    const closers = waits
      .filter((wait) => adds(wait, /^\(/))
      .flatMap((wait) => changes.find((it) => it.to > wait.to && it.hunk === wait.hunk && adds(it, /^\)$/)) ?? []);
    return [...waits, ...closers];
  },
};

/** An error, and the change of one word that it spells out. */
const SPELT_OUT: [error: RegExp, change: RegExp][] = [
  [/(without|requires) 'new'/, /^ → new$/],
  [/Assignment to constant variable|because it is a constant/, /^const → let$/],
  [/is never reassigned/, /^let → const$/],
  [/not declared as mutable|assign twice to immutable/, /^ → mut$/],
  [/takes \d+ positional arguments? but \d+ (was|were) given/, /^ → self( ,)?$/],
];

export const namedKeyword: Kind = {
  name: "the keyword",
  among({ diff, complaint }) {
    const called = SPELT_OUT.filter(([error]) => complaint.saying(error));
    return diff.changes.filter(({ removed, added }) =>
      called.some(([, change]) => change.test(`${codeOf(removed)} → ${codeOf(added)}`)),
    );
  },
};
