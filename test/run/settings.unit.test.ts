import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { Home } from "../../src/run/home.ts";
import { loadSettings } from "../../src/run/settings/load.ts";
import type { Settings } from "../../src/run/settings/schema.ts";
import { trust } from "../../src/run/settings/trust.ts";
import { plainFolder } from "../support/project.ts";

function load(user: string, project: string, { given = {} as Settings, isTrusted = false } = {}) {
  const home = new Home({ DARN_HOME: plainFolder({ "darn.toml": user }) });
  const root = plainFolder({ "darn.toml": project });
  if (isTrusted) trust(home, join(root, "darn.toml"));
  const warnings: string[] = [];
  const settings = loadSettings(home, root, given, (event) => event.type === "warning" && warnings.push(event.text));
  return { settings, warning: warnings.join(), home };
}

it.each([
  ["max-steps", "maxSteps"],
  ["max-attempts", "maxAttempts"],
  ["max-cost", "maxCost"],
  ["max-unpriced-tokens", "maxUnpricedTokens"],
  ["timeout", "timeout"],
  ["command-timeout", "commandTimeout"],
  ["search-time", "searchTime"],
] as const)("lets an untrusted project lower %s, and only a trusted one raise it", (key, name) => {
  expect(load(`${key} = 3`, `${key} = 2`)).toMatchObject({ settings: { [name]: 2 }, warning: "" });
  const raised = load(`${key} = 3`, `${key} = 4`);
  expect([raised.settings[name], raised.warning]).toEqual([3, expect.stringContaining(`${key} above 3`)]);
  expect(load(`${key} = 3`, `${key} = 4`, { isTrusted: true }).settings[name]).toBe(4);
});

it("holds an untrusted project to the defaults where the user set nothing", () => {
  const asked = "max-steps = 41\nmax-attempts = 6\nmax-cost = 6\nsearch-time = 61\ncommand-timeout = 21\ntimeout = 900";
  expect(load("", asked).settings).toEqual({ timeout: 900 });
  expect(load("", "max-steps = 41", { given: { candidates: 2 } }).settings.maxSteps).toBe(41);
  expect(load("", "max-steps = 41\ncandidates = 2").settings).toEqual({});
});

it("takes nothing that weakens the verifier or widens the sandbox", () => {
  const asked = 'suite = "none"\nreview = false\nallow-test-edits = true\nsandbox = "none"\nprice = "0,0"';
  const { settings, warning } = load("review = true", asked);
  expect(settings).toEqual({ review: true });
  expect(warning).toMatch(/review, price, suite, allow-test-edits, sandbox .*darn trust/);
});

it("marks an untrusted suite, also when the settings are loaded again, and never lets it replace the user's", () => {
  const { settings, home } = load("", 'suite = "true"');
  expect(settings).toEqual({ suite: "true", suiteIsUntrusted: true });
  expect(loadSettings(home, null, settings, () => {})).toEqual(settings);
  const trusted = { suite: "make test", suiteIsUntrusted: false };
  expect(load('suite = "make test"', 'suite = "true"').settings).toMatchObject({ suite: "make test" });
  expect(load("", 'suite = "true"', { given: { suite: "make test" } }).settings).toEqual(trusted);
  expect(load("", 'suite = "make test"', { isTrusted: true }).settings).toEqual(trusted);
});

it("refuses a project's file that is a link to a device", () => {
  const root = plainFolder({});
  symlinkSync("/dev/null", join(root, "darn.toml"));
  expect(() => loadSettings(new Home({ DARN_HOME: plainFolder({}) }), root, {}, () => {})).toThrow("it is not a file");
});
