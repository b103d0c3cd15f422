// Makes the data folder that each of a run's PostgreSQL servers starts from, and notes which program reads it.
const { spawnSync } = require("node:child_process");
const { existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { accompany } = require("./companion.cjs");
const { accessTo } = require("./postgres.cjs");
const { folderWith } = require("./server.cjs");

/** Debian, Homebrew, Red Hat and Postgres.app keep the server off the PATH, in a folder for each version. */
const VERSIONED = {
  "/usr/lib/postgresql": /^\d/,
  "/opt/homebrew/opt": /^postgresql/,
  "/usr/local/opt": /^postgresql/,
  "/home/linuxbrew/.linuxbrew/opt": /^postgresql/,
  "/usr": /^pgsql-/,
  "/Applications/Postgres.app/Contents/Versions": /^\d/,
};
/** The first is that of PostgreSQL's container image, whose order of rows tests may expect. */
const LOCALES = ["en_US.UTF-8", "C.UTF-8", "C"];

accompany(async (/** @type {{ folder: string, user: string, databases: string[] }} */ { folder, user, databases }) => {
  const bin = folderWith(["initdb", "postgres"], versionedFolders());
  if (!bin) {
    throw new Error(
      "PostgreSQL is not installed where commands run. Install it: `sudo apt install postgresql`, `brew install postgresql@17` or `conda install postgresql`.",
    );
  }
  const home = join(folder, "new");
  mkdirSync(home);
  const { data, descriptor, options } = accessTo(home);
  /** @param {string} program @param {string[]} args @param {string} [input] */
  const run = (program, args, input) =>
    spawnSync(join(bin, program), args, { ...options, input, stdio: ["pipe", "pipe", "pipe", descriptor] });

  const flags = ["-D", data, "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-sync", "--wal-segsize=1"];
  let made;
  for (const locale of LOCALES) {
    made = run("initdb", [...flags, `--locale=${locale}`]);
    if (made.status === 0) break;
  }
  const statements = [
    ...(user === "postgres" ? [] : [`CREATE ROLE ${quoted(user)} SUPERUSER CREATEDB CREATEROLE LOGIN`]),
    ...[...new Set(databases)]
      .filter((name) => !["postgres", "template1"].includes(name))
      .map((name) => `CREATE DATABASE ${quoted(name)} OWNER ${quoted(user)}`),
  ];
  if (made?.status === 0 && statements.length > 0) {
    const single = ["--single", "-F", "-D", data, "-c", "exit_on_error=on", "postgres"];
    made = run("postgres", single, `${statements.join("\n")}\n`);
  }
  if (made?.status !== 0) {
    throw new Error(`PostgreSQL in ${bin} could not make its data folder:\n${made?.error?.message ?? made?.stderr}`);
  }
  renameSync(join(home, "data"), join(folder, "data"));
  writeFileSync(join(folder, "program"), join(bin, "postgres"));
});

/** Newest first. */
function versionedFolders() {
  return Object.entries(VERSIONED).flatMap(([parent, pattern]) =>
    (existsSync(parent) ? readdirSync(parent) : [])
      .filter((name) => pattern.test(name))
      .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))
      .map((name) => join(parent, name, "bin")),
  );
}

/** @param {string} name */
function quoted(name) {
  return `"${name.replaceAll('"', '""')}"`;
}
