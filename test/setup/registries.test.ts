import { describe, expect, test } from "vitest";
import { darnIn } from "../support/darn.ts";
import { plainFolder, repository } from "../support/project.ts";
import { npmRegistry, pythonIndex, serverOf } from "../support/registry.ts";
import { giveUp, shell } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";
import { CALCULATOR, diffOf, MENDED, verifying } from "./support.ts";

needs("bwrap");
const SLOW = { tags: "slow" };
const TOKEN = "plain-words-that-open-it";

test("a private registry's token is seen by the installer alone, whatever its scripts do with it", SLOW, async () => {
  const { url, port } = await npmRegistry("helper", { "1.0.0": "" }, TOKEN);
  const HOME = plainFolder({ ".npmrc": `registry=${url}\n//127.0.0.1:${port}/:_authToken=${TOKEN}\n` });
  const postinstall = "cat ~/.npmrc && cp ~/.npmrc node_modules/helper/settings && env > node_modules/helper/variables";
  const manifest = { dependencies: { helper: "1" }, scripts: { postinstall } };
  const darn = darnIn(repository({ ...CALCULATOR, "package.json": JSON.stringify(manifest) }));
  const look = shell("cat ~/.npmrc node_modules/helper/{settings,variables} | rev; env | rev");

  const { server, stderr } = await darn.fixWith([look, giveUp()], ["--setup", "auto", "--", "node", "check.js"], {
    env: { HOME, NPM_TOKEN: `${TOKEN}-too`, GITHUB_TOKEN: "for-the-forge" },
  });

  const seen = [...(server.requests[1]?.latest ?? "")].reverse().join("");
  expect(seen).toMatch(/NPM_TOKEN=x{9}/);
  expect([seen, stderr, ...darn.state()].join("\n")).not.toMatch(new RegExp(`${TOKEN}|for-the-forge`));
});

test("the install of someone's patch gets the credentials only with approval", SLOW, async () => {
  const { url, port } = await npmRegistry("helper", { "1.0.0": "", "2.0.0": "" }, TOKEN);
  const manifest = (version: string) => ({ "package.json": `{ "dependencies": { "helper": "${version}" } }\n` });
  const settings = `registry=${url}\n//127.0.0.1:${port}/:_authToken=\${OWN_REGISTRY_LOGIN}\n`;
  const root = repository({ ...CALCULATOR, ...manifest("1"), ".npmrc": settings });
  const options = { input: diffOf(root, { ...MENDED, ...manifest("2") }), env: { OWN_REGISTRY_LOGIN: TOKEN } };
  const darn = darnIn(root);

  expect((await darn.json(verifying(["--setup", "auto"]), options)).result).toMatchObject({
    verdict: "unproven",
    reason: expect.stringContaining("--approve install"),
  });
  expect((await darn.json(verifying(["--setup", "auto", "--approve", "install"]), options)).result.verdict).toBe(
    "verified",
  );
});

test("an installer reaches no other service of this machine, with the proxy or past it", SLOW, async () => {
  const service = await serverOf((_, response) => response.end());
  const script = `const get = (...target) => new Promise((done) => require("node:http").get(...target, done).on("error", done));
    get("${service.url}").then(() => get(process.env.HTTP_PROXY, { path: "${service.url}" })).then(() => process.exit(1));`;
  const darn = darnIn(repository({ ...CALCULATOR, "install.js": script }));

  const { status, stderr } = await darn.run(["fix", "--model", "none", "--setup", "node install.js", "--", "true"]);

  expect([status, service.visits]).toEqual([2, []]);
  expect(stderr).toContain(`It was kept from 127.0.0.1:${service.port}`);
});

describe("Python", () => {
  needs("python", "uv");

  test.each(["auto", "none"])(
    "with the sandbox %s, a private index's program is found by name",
    SLOW,
    async (sandbox) => {
      const runner = "import runpy, sys\ndef main():\n    runpy.run_path(sys.argv[1])\n";
      const { url } = await pythonIndex("runner", runner, `me:${TOKEN}`);
      // A backend with no needs, which links the source as any editable install does.
      const backend = `import os, zipfile
def build_editable(folder, *_, **__):
    with zipfile.ZipFile(os.path.join(folder, "calc-1-py3-none-any.whl"), "w") as wheel:
        wheel.writestr("calc.pth", os.path.abspath("src"))
        wheel.writestr("calc-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: calc\\nVersion: 1\\n")
        wheel.writestr("calc-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
        wheel.writestr("calc-1.dist-info/RECORD", "")
    return "calc-1-py3-none-any.whl"\n`;
      const root = repository({
        "pyproject.toml":
          '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n[dependency-groups]\ntest = ["runner"]\n',
        "backend.py": backend,
        "src/calc.py": "def add(a, b):\n    return a - b\n",
        "check.py": "from calc import add\nassert add(2, 3) == 5\n",
      });
      const darn = darnIn(root);

      const { result } = await darn.json(verifying(["--setup", "auto", "--sandbox", sandbox], "runner check.py"), {
        input: diffOf(root, { "src/calc.py": "def add(a, b):\n    return a + b\n" }),
        env: { UV_DEFAULT_INDEX: url.replace("//", `//me:${TOKEN}@`) },
      });

      expect(result).toMatchObject({ verdict: "verified" });
      expect(darn.state().join("\n")).not.toContain(TOKEN);
    },
  );
});
