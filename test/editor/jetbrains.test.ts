import { spawnSync } from "node:child_process";
import { XMLParser } from "fast-xml-parser";
import { expect, it } from "vitest";
import { darnIn } from "../support/darn.ts";
import { cleanEnvironment } from "../support/environment.ts";
import { plainFolder, read, tempFolder } from "../support/project.ts";
import { needs } from "../support/tools.ts";

needs("bwrap");

const init = (config: string) =>
  darnIn(config).json<{ files: string[]; error?: string }>(["init", "jetbrains"], { env: { XDG_CONFIG_HOME: config } });

it("writes an External Tool for each IDE's newest version, and the tool fixes the current script", {
  tags: "slow",
}, async () => {
  const versions = ["PyCharm2025.3", "PyCharm2026.1", "GoLand2024.2", "Toolbox"];
  const config = plainFolder(Object.fromEntries(versions.map((name) => [`JetBrains/${name}/options/ide.xml`, ""])));

  const { files } = (await init(config)).result;

  expect(files).toEqual(["GoLand2024.2", "PyCharm2026.1"].map((name) => `${config}/JetBrains/${name}/tools/darn.xml`));
  expect((await init(config)).status).toBe(0);

  // What the IDE does with the file: it fills in the macros, and splits the parameters at spaces outside quotes.
  const project = plainFolder({ "my sum.js": "const total = 1;\nconsole.log(totl);\n" });
  const parser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: "", htmlEntities: true });
  const options: { name: string; value: string }[] = parser.parse(read("/", files[1] ?? "")).toolSet.tool.exec.option;
  const fill = (text: string) =>
    text.replace("$FilePath$", `${project}/my sum.js`).replace("$ProjectFileDir$", project);
  const {
    COMMAND = "",
    PARAMETERS = "",
    WORKING_DIRECTORY,
  } = Object.fromEntries(options.map(({ name, value }) => [name, fill(value)]));
  const args = PARAMETERS.match(/"[^"]*"|\S+/g)?.map((word) => word.replaceAll('"', ""));
  const env = { ...cleanEnvironment(), DARN_HOME: tempFolder() };

  expect(spawnSync(COMMAND, args, { cwd: WORKING_DIRECTORY, env }).status).toBe(0);
  expect(read(project, "my sum.js")).toContain("console.log(total)");
});

it("says so where no IDE has been started", async () => {
  expect(await init(tempFolder())).toMatchObject({
    status: 2,
    result: { error: expect.stringContaining("Start the IDE once") },
  });
});
