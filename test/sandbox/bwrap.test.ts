import { readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bubblewrap } from "../../src/sandbox/bwrap/index.ts";
import { plainFolder, writeFiles } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { commandSuite } from "./suite/commands.ts";
import { confinementSuite } from "./suite/confinement.ts";
import { ignoredDataSuite } from "./suite/ignored-data.ts";
import { installSuite } from "./suite/installs.ts";
import { Subject } from "./suite/subject.ts";

needs("bwrap");

const subject = new Subject("bwrap");
commandSuite(subject);
confinementSuite(subject);
installSuite(subject);
ignoredDataSuite(subject);

test("a secret that the user deletes during the run does not stop the next command", async () => {
  const root = plainFolder({ ".gitignore": "build/\n" });
  writeFiles(root, { "build/.env": "x", "build/out": "built" });
  const { says } = await subject.open(root);
  rmSync(join(root, "build/.env"));
  expect(await says("cat build/out")).toBe("built");
});

test("a package cache is lent to the projects that use it, without its tool's credentials", async () => {
  const env = { HOME: plainFolder({ ".m2/repository/a.jar": "jar\n", ".m2/settings.xml": "marker\n" }) };
  const line = "cat ~/.m2/repository/a.jar ~/.m2/settings.xml 2>/dev/null; echo changed > ~/.m2/repository/a.jar";
  const maven = await subject.open(plainFolder({ "service/pom.xml": "" }), { env });
  expect([await maven.says(line), await maven.says(line)]).toEqual(["jar\n", "jar\n"]);
  expect(await (await subject.open(plainFolder({ "a.py": "" }), { env })).says("ls -A ~")).toBe("");
});

test("Go keeps the user's build cache where there is one", async () => {
  const env = { HOME: plainFolder({ ".cache/go-build/fmt": "compiled\n" }) };
  const { says } = await subject.open(plainFolder({ "go.mod": "" }), { env });
  expect(await says('cat "$GOCACHE/fmt"')).toBe("compiled\n");
});

test("packages that a link leads to take temporary files, which never reach them", async () => {
  const packages = join(plainFolder({ "node_modules/m": "1\n" }), "node_modules");
  const root = plainFolder({});
  symlinkSync(packages, join(root, "node_modules"));
  const { says } = await subject.open(root);
  expect(await says("mkdir node_modules/.vite-temp && cat node_modules/m")).toBe("1\n");
  expect(readdirSync(packages)).toEqual(["m"]);
});

describe("without overlays, as in bubblewrap before 0.11", () => {
  const features = { hardened: false, overlay: false };
  const older = new Subject("bwrap", "", async (exceptions) => bubblewrap("bwrap", features, exceptions));
  confinementSuite(older);
  ignoredDataSuite(older);

  test("ignored folders are writable, and a reset puts them back", async () => {
    const { says, copy } = await older.open(plainFolder({ "node_modules/m": "1\n" }));
    expect(await says("mkdir node_modules/.vite && echo 2 > node_modules/m && cat node_modules/m")).toBe("2\n");
    copy.reset();
    expect(await says("ls -A node_modules; cat node_modules/m")).toBe("m\n1\n");
  });
});
