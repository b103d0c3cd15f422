// Watches a Node process fail. src/diagnose/watch/records.ts describes its records.
const { isMainThread } = require("node:worker_threads");

/** Programs that only start others, or only read the project's code. Watching them would just slow them down. */
const BYSTANDER = /\/(npm|npx|pnpm|yarn|corepack|vitest|nyc|c8|tsc|eslint|prettier)(-cli)?(\.[cm]?js)?$/;

const isBystander = BYSTANDER.test(process.argv[1] ?? "") || process.execArgv.includes("--test");

if (isMainThread && !isBystander) {
  require("./tracer.cjs").start();
  const stallSeconds = Number(process.env.DARN_WATCH_STALL_SECONDS);
  if (stallSeconds) require("./stall.cjs").watchForStall(stallSeconds);
}
