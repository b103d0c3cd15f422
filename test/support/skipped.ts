import type { Reporter, TestModule } from "vitest/node";

/** Ends a run with what it skipped for want of a tool. Without the sandbox little is tested, so that run fails. */
export default class SkippedReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]) {
    const notes = modules
      .flatMap(({ children }) => [...children.allTests("skipped")])
      .flatMap((test) => (test.result() as { note?: string }).note ?? []);
    for (const note of new Set(notes)) {
      console.error(`SKIPPED ${notes.filter((each) => each === note).length}: ${note}`);
    }
    if (!notes.some((note) => note.startsWith("needs bwrap"))) return;
    console.error("\nFAILED: there is no sandbox, so most of darn was not tested. `npm run test:unit` needs none.");
    process.exitCode = 1;
  }
}
