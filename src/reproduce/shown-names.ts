import type { Report } from "../core/report.ts";
import { firstLine, listOf, mentions } from "../core/text.ts";
import type { ProjectCode } from "./claims/examples.ts";
import type { TestCode } from "./test-code.ts";

const OWN_MODULE = /^\w+ (\w+) = require \( ["'`]\.\S* \)(?: ;)?$|^import \* as (\w+) from ["']\./gm;
const MEMBER = /\bhasattr \( [\w. ]+ , ["'](\w+)|(?<!\. )\b(\w+) \. (\w+)/g;
const IN_CODE_STYLE = /`(?:[\w.]+\.)?([A-Za-z]\w*)(?:\(\))?`|\b([A-Za-z]\w*)\(\)/g;

/** Why the test is about other code than the report, by the names that each uses. Null if it is not. */
export function missesTheSubject({ text }: Report, { statements }: TestCode, project: ProjectCode): string | null {
  const code = statements.map(({ tokens }) => tokens.map((token) => token.text).join(" ")).join("\n");
  const ownModules = [...code.matchAll(OWN_MODULE)].map(([, required, imported]) => required ?? imported);
  // `hasattr(sizes, "FIXED")` and `sizes.FIXED` ask only for a marker that the patch would add.
  const asked = [...code.matchAll(MEMBER)].flatMap(
    ([, probed, owner, name]) => probed ?? (ownModules.includes(owner) && name ? name : []),
  );
  const isBuiltIn = (name: string): boolean => name in Function.prototype || /^(default$|__)/.test(name);
  const invented = asked.find((name) => !isBuiltIn(name) && !text.includes(name) && !project.holds(name));
  if (invented) return `It asks for \`${invented}\`, which neither the project nor the report has.`;
  if (/\b(__doc__|getdoc)\b/.test(code) && !/doc|help/i.test(text))
    return "It reads a docstring. Call the code, and assert on what it does.";

  // A function that other code uses may be tested through that.
  const named = [...firstLine(text).matchAll(IN_CODE_STYLE)].map(([, quoted, called]) => quoted ?? called ?? "");
  const isMissed = (name: string): boolean => project.defines(name) && !project.uses(name) && !mentions(code, name);
  if (named.length === 0 || !named.every(isMissed)) return null;
  return `It never calls ${listOf(named)}, which the report is about.`;
}
