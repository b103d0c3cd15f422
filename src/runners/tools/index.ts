import { cargo } from "./cargo.ts";
import { goTest } from "./go.ts";
import { jest } from "./jest.ts";
import { maven } from "./maven.ts";
import { minitest } from "./minitest.ts";
import { mocha } from "./mocha.ts";
import { nodeTest } from "./node-test.ts";
import { pytest } from "./pytest.ts";
import { rspec } from "./rspec.ts";
import type { Runner } from "./runner.ts";
import { unittest } from "./unittest.ts";
import { vitest } from "./vitest.ts";

/** Where a package could be tested by several, the first is taken. */
export const RUNNERS: readonly Runner[] = [
  pytest,
  unittest,
  nodeTest,
  vitest,
  jest,
  mocha,
  goTest,
  cargo,
  maven,
  rspec,
  minitest,
];
