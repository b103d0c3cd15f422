import type { Remedy } from "../../../languages/facts/repair.ts";
import { culprits } from "../../../languages/repair-helpers.ts";
import { callOf } from "../../../syntax/calls.ts";
import { insert, replace } from "../../../syntax/edit.ts";
import { functionsNamed } from "../../../syntax/names.ts";
import { rewriteNode } from "../../../syntax/rewrite.ts";
import { is } from "../../../syntax/roles.ts";
import { isField } from "../../../syntax/tree.ts";

export const notCallable: Remedy = {
  mistake: "a call of what is not a function",
  errors: ["notCallable"],
  *edits(site) {
    const calls = culprits(site, (node) => is(node, "call")).flatMap((node) => callOf(node) ?? []);
    for (const { callee, receiver, name, list, args } of calls) {
      // JavaScript says the same of a member that does not exist, and reading that one would give `undefined`.
      const { names } = site.crash;
      if (receiver && names.length > 0 && !names.includes(name.text)) continue;
      // An outer frame's call of a real function did not raise this.
      if (!list || (functionsNamed(site.source, name.text).length > 0 && !receiver)) continue;
      if (args.length === 0) yield replace(list, "", 1.3);
      if (args.length === 1) yield replace(list, `[${args[0]?.text}]`, 0.8);
      if (is(callee, "number", "group"))
        yield { ...insert(callee.endIndex, " * ", 0.6), mistake: "a missing operator" };
    }
  },
};

export const notCalled: Remedy = {
  mistake: "a function that is never called",
  errors: ["notCalled"],
  *edits({ source, nodes }) {
    for (const node of nodes) {
      yield* rewriteNode(source, node, [["$f[$$args]", { "$f($$args)": 0.6 }]]);
      const value = source.originOf(node);
      if (is(value, "member", "name") && !isField(value, "function", "attribute"))
        yield insert(value.endIndex, "()", 0.8);
    }
  },
};
