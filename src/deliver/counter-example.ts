import { showCommand } from "../core/command.ts";
import type { CounterExample } from "../core/review.ts";

export const COUNTER_EXAMPLE_TITLE = "Counter-example";

/** A caption and the text under it. `language` is for Markdown. */
export type CounterExamplePart = { caption: string; text: string; language: "diff" | "sh" | "text" };

/** What is shown of a counter-example, wherever a result is. */
export function counterExampleParts(example: CounterExample): CounterExamplePart[] {
  const { test, testFile, command, output, passedBefore, dispute } = example;
  const adding = testFile ? `${showCommand(["git", "apply", testFile])}\n` : "";
  const heard =
    dispute?.outcome === "upheld" ? "A second reviewer upheld the test against" : "The repairer holds against it";
  const parts: CounterExamplePart[] = [
    { caption: "The reviewer's test:", text: test, language: "diff" },
    {
      caption: `Without the patch it ${passedBefore ? "passes" : "fails too"}. With the patch:`,
      text: output || "(it prints nothing)",
      language: "text",
    },
    { caption: `${heard} these words of ${dispute?.source}:`, text: dispute?.quote ?? "", language: "text" },
    { caption: "To run it, on the tree with the patch:", text: adding + command, language: "sh" },
  ];
  return parts.filter(({ text }) => text).map((part) => ({ ...part, text: part.text.trimEnd() }));
}
