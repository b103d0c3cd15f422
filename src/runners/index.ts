export { attachProbes } from "./attach-probes.ts";
export { declaredSuites, findSuite, suiteOfFile } from "./find-suite.ts";
export { commandsForOtherFiles, narrowTo, narrowToFiles } from "./narrow.ts";
export { silentRunner } from "./printed-counts.ts";
export { runTests, type TestOptions } from "./run-tests.ts";
export { type SuiteStep, stepsOfSuite } from "./suite-steps.ts";
export { commandForTests } from "./test-file.ts";
