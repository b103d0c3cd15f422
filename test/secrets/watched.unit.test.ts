import { expect, test } from "vitest";
import { MASK } from "../../src/core/secrets/index.ts";
import { maskVariable } from "../../src/core/secrets/watched.ts";

const shown = (name: string, value: string) => maskVariable({ name, type: "str", value }, (text) => text).value;

test.each([
  ["db_password", "'swordfish'", MASK],
  ["accessToken", "'abc'", MASK],
  ["token", "'ghp_a1b2c3d4e5f6g7h8i9'", `'${MASK}'`],
  ["config", "{'host': 'db', 'password': 'it\\'s', 'port': 1}", `{'host': 'db', 'password': ${MASK}, 'port': 1}`],
  ["user", "User(name='Ada', secret='x')", `User(name='Ada', secret=${MASK})`],
  ["headers", "Map(1) { 'x-api-key' => 'abc' }", `Map(1) { 'x-api-key' => ${MASK} }`],
  ["pairs", "[('password', 'abc')]", `[('password', ${MASK})]`],
  ["url", "'postgres://ada:swordfish@db/shop'", `'postgres://ada:${MASK}@db/shop'`],
  ["header", "'Bearer abc.def'", `'Bearer ${MASK}'`],
])("%s = %s is masked", (name, value, masked) => {
  expect(shown(name, value)).toBe(masked);
});

test.each([
  ["key", "'colour'"],
  ["tokens", "['(', '1', '+']"],
  ["author", "'Ada'"],
  ["api_key", "None"],
])("%s = %s is no secret, and may explain the bug", (name, value) => {
  expect(shown(name, value)).toBe(value);
});
