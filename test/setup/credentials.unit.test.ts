import fc from "fast-check";
import { expect, test } from "vitest";
import { credentialsIn, withoutCredentials } from "../../src/setup/credentials.ts";

const FORMS: ((secret: string) => string)[] = [
  (secret) => `//registry.example.invalid/:_authToken=${secret}`,
  (secret) => `npmAuthToken: "${secret}"`,
  (secret) => `index-url = https://me:${secret}@example.invalid/simple`,
  (secret) => `machine example.invalid login me password ${secret}`,
  (secret) => `<server><password>${secret}</password></server>`,
  (secret) => `[registries.own]\ntoken = "${secret}"`,
  (secret) => `BUNDLE_GEMS__EXAMPLE__INVALID: "${secret}"`,
  (secret) => `[pypi-token]\nother = "x"\npypi = "${secret}"`,
  (secret) => `ARTIFACTORY_APIKEY=${secret}`,
  (secret) => `UV_INDEX_OWN_PASSWORD=${secret}`,
];

test("a credential in any form of setting is taken out of a file, whose length stays", () => {
  const secrets = fc.stringMatching(/^[A-Z][A-Za-z0-9_-]{11,40}$/);
  const property = fc.property(secrets, fc.constantFrom(...FORMS), fc.uint8Array(), (secret, form, noise) => {
    const bytes = Buffer.concat([noise, Buffer.from(secret), noise, Buffer.from(secret)]);
    const cleaned = withoutCredentials(bytes, credentialsIn(form(secret)));
    expect([cleaned?.length, cleaned?.includes(secret)]).toEqual([bytes.length, false]);
  });
  fc.assert(property, { seed: 1 });
});

test("a short password is taken out only where it stands as in the settings, so that packages stay whole", () => {
  const settings = "//example.invalid/:_password=password\nregistry=https://me:self@example.invalid";
  const credentials = credentialsIn(settings);
  expect(withoutCredentials(Buffer.from("connect(self, _password=password)"), credentials)).toBeNull();
  expect(withoutCredentials(Buffer.from(settings), credentials)?.toString()).not.toMatch(/password|self/);
});

test.each([
  "registry=https://example.invalid\nalways-auth=true",
  "//example.invalid/:_authToken=${NPM_TOKEN}",
  "# the password is in the vault",
  "git = ssh://git@example.invalid/a",
  'BUNDLE_BUILD__NOKOGIRI: "--use-system-libraries"',
])("there is no credential in %s", (settings) => {
  expect(credentialsIn(settings)).toEqual([]);
});
