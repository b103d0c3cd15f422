import { basename } from "node:path";
import type { LoadError } from "../../core/test-run.ts";
import { unique } from "../../core/text.ts";
import { java } from "../../languages/java/index.ts";
import { labelOf } from "../test-id.ts";
import { wordsUpTo } from "./arguments.ts";
import type { Invocation, Runner } from "./runner.ts";

export const maven: Runner = {
  name: "maven",
  language: java,
  files: /\.(java|kt)$/,
  manifests: ["pom.xml"],
  launcherLength: (words) =>
    words.some((word) => /^((surefire:)?test|package|verify|install)$/.test(word)) ? wordsUpTo(/^mvnw?$/, words) : 0,

  selectTests(call, tests) {
    const selectors = tests.map((test) => {
      const [owner, title = ""] = labelOf(test).split("#");
      // A display name is not the method's. JUnit 4 makes the parameters part of a method's name.
      if (!/^[\w$]+$/.test(test.name)) return owner;
      return `${owner}#${test.name}${title.startsWith(`${test.name}[`) ? "*" : ""}`;
    });
    return selecting(call, selectors);
  },
  selectFiles: (call, files) =>
    selecting(
      call,
      files.map((file) => `${basename(file).split(".")[0]}*`),
    ),

  selectAll(call, home) {
    if (!home.has("pom.xml") || !home.files().some((file) => /(^|\/)src\/test\//.test(file))) return null;
    const route = call.place.routeTo(home.folder);
    return [
      ...(route === "." ? [] : ["-f", route]),
      ...(call.args.length > 0 ? unselected(call) : ["--fail-at-end", "test"]),
    ];
  },
  keepGoing({ args, place }) {
    // Even `--fail-at-end` leaves out the modules that depend on one whose tests fail.
    const goesOn = !place.text("pom.xml").includes("<module>") && args.includes("test");
    return goesOn ? null : [...args, "-Dmaven.test.failure.ignore=true"];
  },
  // The wrapper would have to download Maven first.
  launcher: (home) => (home.program("mvn") ? ["mvn", "--batch-mode", "--offline"] : null),

  buildErrors(output): LoadError[] {
    const lines: string[] = output.match(/^\[ERROR\] .*(\n {2}.*)*/gm) ?? [];
    const at = lines.findIndex((line) => /Failed to execute goal|could not be resolved|could not read \d/.test(line));
    // The compiler's errors come before the goal that failed, and again in short after it.
    const compiler = lines.slice(0, at === -1 ? undefined : at).flatMap((message) => {
      const file = /^\[ERROR\] (\/.+?\.java):\[\d/.exec(message)?.[1];
      return file ? [{ file, message }] : [];
    });
    if (compiler.length > 0) return compiler;
    const message = lines.slice(at, at + 12).join("\n");
    return at === -1 || (/There (are|were) test failures/.test(message) && !/forked VM terminated/.test(output))
      ? []
      : [{ file: null, message }];
  },
};

function selecting(call: Invocation, selectors: readonly (string | undefined)[]): string[] {
  // The other modules of a build have none of these tests.
  const lenient = ["-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"];
  return [...unselected(call), ...lenient, `-Dtest=${unique(selectors).join(",")}`];
}

function unselected({ args }: Invocation): string[] {
  return args.filter((arg) => !arg.startsWith("-Dtest="));
}
