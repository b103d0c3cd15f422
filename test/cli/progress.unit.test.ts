import { expect, onTestFinished, test, vi } from "vitest";
import { Progress } from "../../src/cli/progress.ts";

test("a log names what a run is still waiting for, and nothing that is over", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let log = "";
  const stream = { write: (text: string) => (log += text) } as unknown as NodeJS.WriteStream;
  const progress = new Progress(stream, { NO_COLOR: "1" });
  const show = (text: string) => progress.show({ type: "activity", text, at: "" });

  show("a quick step");
  show("a long suite");
  expect(log).toBe("");
  vi.advanceTimersByTime(60_000);
  expect(log).toBe(" 10.0s   a long suite\n");

  show("the next suite");
  show("the last step");
  progress.stop();
  vi.advanceTimersByTime(60_000);
  expect(log).not.toContain("the last step");
});
