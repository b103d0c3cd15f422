import { expect, test } from "vitest";
import { seatbeltProfile } from "../../src/sandbox/seatbelt/profile.ts";

const VIEW = {
  ...{ root: "/opt/shop", cwd: "/opt/shop", copy: "/w/copy", scratch: "/w/tmp", exchange: "/w/exchange" },
  ...{ probes: "/w/probes", borrowed: [], readOnly: [], hidden: [], editable: [], caches: [] },
};
const rulesOf = (...args: Parameters<typeof seatbeltProfile>) => seatbeltProfile(...args).split("\n");

test("everything is denied by default, and only the command's own folders can be written", () => {
  const rules = rulesOf(VIEW, ["/Users/ada/.pyenv"], false);
  expect(rules.slice(0, 2)).toEqual(["(version 1)", "(deny default)"]);
  expect(rules.filter((rule) => rule.includes("file-write* (subpath"))).toEqual([
    '(allow file-read* file-read-data file-write* (subpath "/w/copy") (subpath "/w/tmp") (subpath "/w/exchange") (subpath "/w/tmp-home"))',
  ]);
});

test("the user's project is closed after the system is opened, then its environment opened, then secrets closed", () => {
  const rules = rulesOf({ ...VIEW, hidden: ["/opt/shop/.venv/.env"] }, ["/opt/shop/.venv"], false);
  const naming = rules
    .filter((rule) => rule.includes('"/opt'))
    .map((rule) => /^\((\w+).*"(\/opt[^"]*)"/.exec(rule)?.slice(1));
  expect(naming.join(" ")).toBe("allow,/opt deny,/opt/shop allow,/opt/shop/.venv deny,/opt/shop/.venv/.env");
});

test("an empty list gives no rule, which would hold for every file", () => {
  expect(rulesOf(VIEW, [], false).filter((rule) => /^\((allow|deny) file-[^(]*$/.test(rule))).toEqual([]);
});

test("the network is closed unless settings open it", () => {
  expect(seatbeltProfile(VIEW, [], false)).not.toMatch(/network\*|\(remote|\(local|dnssd/);
  expect(seatbeltProfile(VIEW, [], true)).toContain("(allow network* system-socket)");
});

test("an opened port can be called, and no other address", () => {
  expect(rulesOf(VIEW, [], false, [5432]).filter((rule) => rule.includes(" ip "))).toEqual([
    '(allow network-outbound (remote ip "localhost:5432"))',
  ]);
});

test("no rule opens other processes' variables, the user's terminals or their shared temporary folder", () => {
  const rules = rulesOf(VIEW, [], true);
  const sysctls = rules.filter((rule) => rule.includes("sysctl-read"));
  expect(sysctls.filter((rule) => !rule.includes("(sysctl-name"))).toEqual([]);
  const prefixes = [...sysctls.join().matchAll(/-prefix "([^"]*)"/g)].map(([, prefix = ""]) => prefix);
  expect(prefixes.filter((prefix) => "kern.procargs2".startsWith(prefix))).toEqual([]);
  expect(rules.filter((rule) => rule.includes("/dev/ttys"))).toEqual([
    expect.stringMatching(/^\(deny/),
    expect.stringContaining('(extension "com.apple.sandbox.pty")'),
  ]);
  expect(rules.join()).not.toMatch(/dirhelper|var\/folders/);
});

test("a service's port can be listened on and called", () => {
  expect(rulesOf(VIEW, [], false, [], [6379]).filter((rule) => rule.includes(" ip "))).toEqual([
    '(allow network-outbound (remote ip "localhost:6379"))',
    '(allow network-bind network-inbound (local ip "localhost:6379"))',
  ]);
});

test("a path cannot end its string", () => {
  expect(seatbeltProfile(VIEW, ['/a\\") (allow default) ("中'], false)).toContain(
    String.raw`(subpath "/a\\\") (allow default) (\"中")`,
  );
});
