import type { Emit, Stage } from "../core/events.ts";
import type { Status } from "./status.ts";

/** Forges ration edits, and nobody watches a comment by the second. */
const EVERY_MS = 10_000;

const STEPS = ["Reproduce", "Diagnose", "Repair", "Verify", "Deliver"];

export function progressParts(handle: string, hasStages: boolean, current?: Stage): string[] {
  const reached = STEPS.findIndex((step) => step.toLowerCase() === current);
  const steps = STEPS.map((step, index) => {
    const ahead = index - reached;
    return ahead === 0 ? `**${step}**` : `${step}${ahead < 0 ? " ✓" : ""}`;
  });
  return [
    "**darn is working on this.**",
    ...(hasStages ? [steps.join(" → ")] : []),
    `To cancel, reply \`@${handle} stop\`.`,
  ];
}

/** Keeps the status comment at the run's stage. An edit that fails is no reason to stop the run. */
export function showProgress(status: Status, handle: string): { see: Emit; stop(): void } {
  let shown: Stage | undefined;
  let current: Stage | undefined;
  const timer = setInterval(() => {
    if (current !== shown) status.progress(progressParts(handle, true, current)).catch(() => {});
    shown = current;
  }, EVERY_MS).unref();
  return {
    see(event) {
      if (event.type === "stage") current = event.stage;
    },
    stop: () => clearInterval(timer),
  };
}
