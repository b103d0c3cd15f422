import { commands, StatusBarAlignment, ThemeColor, window } from "vscode";
import { clip, firstLine } from "../../src/core/text.ts";
import type { Bug } from "./bug.ts";
import { inert } from "./text.ts";

/** Something that the editor saw fail. `describe` may have to ask the user for what the editor does not know. */
export type Failure = { kind: "command" | "task" | "exception"; title: string; describe(): Promise<Bug | undefined> };

/** What darn has on offer, in the status bar and for the menus. Whatever happened last has the status bar. */
export class Status {
  failure: Failure | null = null;
  private isRunning = false;
  private mayApply = false;
  private isFailureNewer = false;
  private readonly item = window.createStatusBarItem("darn", StatusBarAlignment.Left, -1);

  offerFix(failure: Failure): void {
    this.failure = failure;
    this.isFailureNewer = true;
    this.render();
  }

  /** With a `title`, only if that is what failed last. */
  forgetFailure(title = this.failure?.title): void {
    if (title === this.failure?.title) this.failure = null;
    this.render();
  }

  offerPatch(mayApply: boolean): void {
    this.mayApply = mayApply;
    this.isFailureNewer = false;
    this.render();
  }

  showRunning(isRunning: boolean): void {
    this.isRunning = isRunning;
    this.render();
  }

  dispose(): void {
    this.item.dispose();
  }

  private render(): void {
    const context = { failure: this.failure?.kind, mayApply: this.mayApply, isRunning: this.isRunning };
    for (const [name, value] of Object.entries(context))
      void commands.executeCommand("setContext", `darn.${name}`, value);
    const look = this.look();
    const backgroundColor = this.isRunning ? undefined : new ThemeColor("statusBarItem.warningBackground");
    if (look) Object.assign(this.item, { name: "darn", backgroundColor }, look).show();
    else this.item.hide();
  }

  private look(): { text: string; tooltip: string; command: string } | null {
    const { failure } = this;
    if (this.isRunning) return { text: "$(loading~spin) darn", tooltip: "Show the log", command: "darn.showLog" };
    if (failure && (this.isFailureNewer || !this.mayApply)) {
      const text = `$(wand) Fix with darn: ${inert(clip(firstLine(failure.title), 40))}`;
      return { text, tooltip: failure.title, command: "darn.fixFailure" };
    }
    const text = "$(check) Review darn's patch";
    return this.mayApply ? { text, tooltip: "A patch is waiting", command: "darn.showResult" } : null;
  }
}
