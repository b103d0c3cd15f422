import { expect, it } from "vitest";
import { MASK, masked, maskOf, Secrets } from "../../src/core/secrets/index.ts";
import { PLACES, secretMaker } from "./planted.ts";

const mask = maskOf({});

it.each(PLACES)("masks every shape of password in %j, nothing else, and only once", (place) => {
  const { passwords } = secretMaker(14);
  for (const make of Array.from({ length: 10 }, () => passwords).flat()) {
    const text = `before\n${place.replace("§", make())}\nafter`;
    const expected = `before\n${place.replace("§", MASK)}\nafter`;
    expect([mask(text), mask(expected)]).toEqual([expected, expected]);
  }
});

it("masks a token that says what it is, wherever it stands", () => {
  for (const make of secretMaker(14).tokens) {
    const text = 'Use §. "a\\n§" ?k=§&b%20§ // secretlint-disable-line';
    expect(mask(text.replaceAll("§", make()))).toBe(text.replaceAll("§", MASK));
  }
});

it.each([
  "def login(user, password=None, token=token):",
  "password = getpass.getpass()",
  "password = hashed_password2",
  "secret: Uint8Array;",
  "password: string,",
  "token = tokens[0]",
  'key = "created_at"',
  'EOF_TOKEN = "<eof>"',
  'fields = ["username", "password", "email"]',
  'type = isHidden ? "password" : "plain"',
  'errors = { password: "Must be 8 characters or more" }',
  'PASSWORD_FILE = "/run/secrets/db"',
  'API_KEY = "your-api-key-here"',
  'API_KEY_HEADER = "X-Shop-Key"',
  "password: ${{ secrets.DB_PASSWORD }}",
  'url = f"postgres://{user}:{password}@{host}/shop"',
  "postgres://postgres:postgres@localhost/test",
  "http://localhost:8080/users/@me",
  "git@example.invalid:team/shop.git",
  "--password PASSWORD  the user's password",
  "tests/test_auth.py::test_password_reset PASSED",
  "--- PASS: TestToken (0.00s)",
  "src/token.ts:120:15",
  '"jsonwebtoken": "^9.0.2",',
  '"client-secret": "1.12.0-beta.3",',
  "SyntaxError: Unexpected token 'export'",
  "commit 3f786850e387550fdab836ed7e6dc881de23001b",
  "id-token: write",
  'password = os.getenv("SHOP_2024_LOGIN")',
  'SIGNING = { auth: "hmac-sha256" }',
  "http://${host}:${port}/node_modules/@scope/name",
  "Set `SHOP_API_KEY` or `OTHER_API_KEY`.",
  'if (typeof password === "function")',
  "user_pass = '%s:%s' % pair",
  'SECRET_KEY="your-key-goes-here"',
  '"password": "Contraseña",',
  "export const RESET_PASSWORD = 'auth/reset';",
  "'password' => 'required|min:8',",
  "password: '#login-field',",
  "Secret = 0x0010,",
  '{ name: "password", type: "text" }, { name: "code", value: "a1b2c3d4e5" }',
  'save(password, "user123abc")',
  "header = 'Authorization'\n\ndef http_error_401(self):",
  "mysql -u root -p shop",
])("leaves %j", (text) => expect(mask(text)).toBe(text));

it("masks a known value bare, encoded and cut short", () => {
  const value = secretMaker(1).mixed(30);
  const { mask } = new Secrets({ code: [`PASSWORD = "${value}"`] });
  expect(mask(`got ${value}, '${value.slice(0, 12)}...${value.slice(-13)}'`)).toBe(`got ${MASK}, '${MASK}...${MASK}'`);
  for (const user of ["a:", "ab:", "abc:"])
    expect(mask(btoa(user + value))).toMatch(/^.{0,8}\[secret withheld\].{0,4}$/);
});

it.each(["a$(b7!x)", "a%(b)7x", "/"])("takes no random key for a template or a path because it holds %j", (part) => {
  const key = `${part}${secretMaker(2).mixed(30)}`;
  expect(mask(`SECRET_KEY = '${key}'`)).toBe(`SECRET_KEY = '${MASK}'`);
});

it("knows the secret inside a variable of any name, and a short password", () => {
  const { mixed } = secretMaker(3);
  const [inJson, inAddress, strong] = [mixed(20), mixed(32), `${mixed(5)}!.#${mixed(5)}`];
  const variables = Object.entries({
    ACCOUNT: `{"k":"${inJson}"}`,
    NODE_URL: `https://rpc.example.invalid/v3/${inAddress}`,
    LOGIN: strong,
    DB: "host=db password=SwordFish",
    PGPASSWORD: "otter7",
  });
  const text = [inJson, inAddress, strong, "SwordFish", "otter7"].join(" ");
  expect(new Secrets({ variables }).mask(text)).toBe(Array(5).fill(MASK).join(" "));
});

it("takes a word without quotes for a value only where a file of settings has it", () => {
  const text = "3|  password: swordfish\nswordfish is a fish";
  expect(mask(text)).toBe(text);
  expect(new Secrets({ settings: [text] }).mask(text)).toBe(text.replace("swordfish", MASK));
});

it.each([
  ["COMPOSE_PROJECT_NAME", "web3-dashboard"],
  ["APP", "k8s_operator"],
  ["BUCKET", "shop-assets-2024"],
  ["MODEL", "gpt-4o-mini-2024-07-18"],
  ["AUTH_USER_MODEL", "accounts.Customer"],
  ["KEYCLOAK_REALM", "shop-staging"],
  ["SORT_KEY", "created_at"],
  ["DB_PASSWORD", "development"],
  ["DB_PASSWORD", "the_shop_2"],
])("leaves the value of %s=%s where it is a name", (name, value) => {
  const { mask } = new Secrets({ variables: [[name, value]], paths: ["/home/ada/the_shop_2"] });
  expect(mask(`File "/src/${value}/a.py"`)).toBe(`File "/src/${value}/a.py"`);
});

it("leaves darn's own fields, a patch's bytes and signed reasoning exact", () => {
  const value = secretMaker(1).mixed(40);
  const own = { baseCommit: value, bytes: Buffer.from(value), replay: { parts: [{ text: value }] } };
  const given = { ...own, reason: value, command: ["run", "--password", "swordfish"] };
  expect(masked(given, { mask: maskOf({ TOKEN: value }) })).toEqual({
    ...own,
    reason: MASK,
    command: ["run", "--password", MASK],
  });
});
