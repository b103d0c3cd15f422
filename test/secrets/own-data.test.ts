import { renameSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, it } from "vitest";
import { MASK } from "../../src/core/secrets/index.ts";
import { darnIn } from "../support/darn.ts";
import { read, repository, tempFolder, writeFiles } from "../support/project.ts";
import { giveUp, patch, SWITCH, submit } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";

needs("bwrap");

it("opens and undoes a run whose paths an earlier darn masked", { tags: "slow" }, async () => {
  const name = "web3-dashboard";
  const parent = tempFolder();
  const root = join(parent, name);
  renameSync(repository({ [`${name}/state.txt`]: "off\n", "check.sh": "grep -qx on */state.txt\n" }), root);
  writeFiles(parent, { [`${name}/.env`]: `PROJECT=${name}\n`, "neighbour/.env": "A=b\n" });
  const darn = darnIn(root);
  const { result, stdout } = await darn.fixWith(
    [[patch(`${name}/state.txt`, "off", "on"), submit()]],
    ["--apply", ...SWITCH.args],
  );
  expect(stdout).not.toContain(MASK);

  const journal = new DatabaseSync(join(darn.home, "journal.sqlite"));
  journal.prepare("UPDATE runs SET folder = replace(folder, ?, ?)").run(name, MASK);
  journal
    .prepare("UPDATE documents SET json = replace(json, ?, ?) WHERE name IN ('request', 'result')")
    .run(name, MASK);
  journal.close();

  const shown = await darn.json(["show", result.id]);
  expect([shown.result.patch, shown.result.receipt.repeat]).toEqual([result.patch, result.receipt.repeat]);
  expect((await darn.run(["undo", result.id])).status).toBe(0);
  expect(read(root, `${name}/state.txt`)).toBe("off\n");
});

it("resumes a command that holds secrets, from their variables or from the user", { tags: "slow" }, async () => {
  const root = repository({ ...SWITCH.files, "check.sh": '[ "${#1} ${#3}" = "11 9" ] && grep -qx on state.txt\n' });
  const darn = darnIn(root);
  const script = [[giveUp()], [SWITCH.fix, submit()]];
  const args = [...SWITCH.args, "tok-4711-ab", "--password", "swordfish"];
  const env = { SHOP_TOKEN: "tok-4711-ab" };

  const named = await darn.fixWith(script, args.with(4, "--colour"), { env });
  expect((await darn.json(["resume", named.result.id, "Try"], { env })).result.verdict).toBe("verified");

  const { id } = (await darn.fixWith(script, args, { env })).result;
  const refused = await darn.run(["resume", id, "Try"], { env });
  expect([refused.status, refused.stderr.replace(/\s+/g, " ")]).toEqual([
    2,
    expect.stringContaining(`darn resume ${id} -- sh`),
  ]);
  expect((await darn.run(["resume", id, "Try", "--", "true"], { env })).stderr).toContain("keeps its own command");
  expect((await darn.json(["resume", id, "Try", ...args], { env })).result.verdict).toBe("verified");
  expect(
    darn
      .state()
      .join()
      .match(/.{0,80}(tok-4711-ab|--password\W+swordfish)/)?.[0],
  ).toBeUndefined();
});
