import type { Report } from "../core/report.ts";
import { firstLine, listOf, mentions } from "../core/text.ts";
import { shapeOf } from "../syntax/tokens.ts";
import type { ProjectCode } from "./claims/examples.ts";
import type { TestCode } from "./test-code.ts";

const IN_CODE_STYLE = /`(?:[\w.]+\.)?([A-Za-z]\w*)(?:\(\))?`|\b([A-Za-z]\w*)\(\)/g;

/** Why the test is about other code than the report, by the names that each uses. Null if it is not. */
export function missesTheSubject({ text }: Report, { statements }: TestCode, project: ProjectCode): string | null {
  const code = statements.map(({ tokens }) => tokens.map((token) => token.text).join(" "));
  const modules = statements.flatMap(({ tokens }) => {
    const isOwnModule =
      /^\w+ \w+ = require \( § \)( ;)?$|^import \* as \w+ from §/.test(shapeOf(tokens)) &&
      tokens.some(({ value }) => String(value).startsWith("."));
    return isOwnModule ? (tokens[tokens[0]?.text === "import" ? 3 : 1]?.text ?? []) : [];
  });
  const probe = new RegExp(
    String.raw`\bhasattr \( [\w. ]+ , ["'](\w+)${modules.map((name) => String.raw`|(?<!\. )\b${name} \. (\w+)`).join("")}`,
    "g",
  );
  const invented = code
    .flatMap((line) => [...line.matchAll(probe)].flatMap((found) => found.slice(1).filter(Boolean)))
    .find(
      (name) =>
        !(name in Function.prototype) &&
        name !== "default" &&
        !name.startsWith("__") &&
        !text.includes(name) &&
        !project.holds(name),
    );
  if (invented) return `It asks for \`${invented}\`, which neither the project nor the report has.`;
  if (code.some((line) => /\b(__doc__|getdoc)\b/.test(line)) && !/doc|help/i.test(text))
    return "It reads a docstring. Call the code, and assert on what it does.";

  // A function that other code uses may be tested through that.
  const named = [...firstLine(text).matchAll(IN_CODE_STYLE)].map(([, quoted, called]) => quoted ?? called ?? "");
  const isMissed = (name: string): boolean =>
    project.defines(name) && !project.uses(name) && !code.some((line) => mentions(line, name));
  return named.length > 0 && named.every(isMissed)
    ? `It never calls ${listOf(named)}, which the report is about.`
    : null;
}
