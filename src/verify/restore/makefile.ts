import { buildsFile, type MakeBlock, readMakefile } from "../../commands/makefile.ts";
import { ECOSYSTEMS } from "../../languages/index.ts";
import { isRunnerVariable } from "../../runners/facts.ts";

export const MAKEFILE = /(^|\/)(GNUmakefile|[Mm]akefile|[^/]+\.mk)$/;

const STEERS_MAKE = /^(\.|SHELL$|MAKE|GNUMAKE|PATH$|LD_PRELOAD)/;

/** All of a Makefile but the rules that build files and the variables that only they use. */
export function testPartOf(text: string): string {
  const blocks = readMakefile(text);
  const part = new Set(
    blocks.filter((block) =>
      block.variable === null ? !buildsFile(block) : steersTests(block.variable) || /NDEBUG|-Dassert/.test(block.text),
    ),
  );
  for (const user of part) {
    const uses = ({ variable }: MakeBlock): boolean =>
      [`$(${variable})`, `\${${variable}}`].some((use) => user.text.includes(use));
    for (const block of blocks) if (block.variable !== null && uses(block)) part.add(block);
  }
  // A rule that builds the tests must go on building them from the same files.
  const testSources = blocks.flatMap((block) => block.text.match(/\S*test\S*/gi) ?? []);
  const kept = blocks.filter((block) => part.has(block)).map((block) => block.text);
  return [...kept, ...new Set(testSources)].join("\n");
}

function steersTests(name: string): boolean {
  return (
    STEERS_MAKE.test(name) ||
    isRunnerVariable(name) ||
    ECOSYSTEMS.some(({ variables }) => variables.steering?.test(name))
  );
}
