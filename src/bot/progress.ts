import type { RunEvent, Stage } from "../core/events.ts";
import type { Status } from "./status.ts";

/** Forges ration edits, and nobody watches a comment by the second. */
const EVERY_MS = 10_000;

const STEPS = ["Reproduce", "Diagnose", "Repair", "Verify", "Deliver"];

type StatusProgress = { see(event: RunEvent): void; stop(): void };

export function progressParts(handle: string, current: Stage | null): string[] {
  const reached = STEPS.findIndex((step) => step.toLowerCase() === current);
  const steps = STEPS.map((step, index) => {
    const ahead = index - reached;
    return ahead === 0 ? `**${step}**` : `${step}${ahead < 0 ? " ✓" : ""}`;
  });
  return ["**darn is working on this.**", steps.join(" → "), `To cancel, reply \`@${handle} stop\`.`];
}

/** Keeps the status comment at the run's stage. An edit that fails is no reason to stop the run. */
export function showProgress(status: Status, handle: string): StatusProgress {
  let [shown, current]: (Stage | null)[] = [null, null];
  const timer = setInterval(() => {
    if (current !== shown) status.progress(progressParts(handle, current ?? null)).catch(() => {});
    shown = current;
  }, EVERY_MS).unref();
  return {
    see(event) {
      if (event.type === "stage") current = event.stage;
    },
    stop: () => clearInterval(timer),
  };
}
