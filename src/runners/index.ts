export { definedTests } from "../languages/defined-tests.ts";
export { attachProbes } from "./attach-probes.ts";
export { declaredSuites, findSuite, suiteOfFile } from "./find-suite.ts";
export { commandsForOtherFiles, narrowTo, narrowToFiles } from "./narrow.ts";
export { runTests, type TestOptions } from "./run-tests.ts";
export { silentRunner } from "./silent-runner.ts";
export { type SuiteStep, stepsOfSuite } from "./suite-steps.ts";
export { commandForTests } from "./test-file.ts";
