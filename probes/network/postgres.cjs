const { execFileSync } = require("node:child_process");
const { openSync, readFileSync, rmSync } = require("node:fs");
const { join } = require("node:path");

const NOBODY = 65_534;

/** Nothing has to outlast a crash, and nothing may be left in this machine's shared memory. */
const SETTINGS = {
  listen_addresses: "localhost",
  fsync: "off",
  synchronous_commit: "off",
  full_page_writes: "off",
  dynamic_shared_memory_type: "mmap",
  lc_messages: "C",
  timezone: "UTC",
  // Tests cannot turn on logical replication themselves, since that takes a restart.
  wal_level: "logical",
};

/**
 * Killed outright, PostgreSQL leaves System V memory behind, of which macOS has little. So it has a process group of its
 * own, which is told to quit when descriptor 4 closes, as it does when this program is killed.
 */
const QUIT_WITH_PARENT = '{ read -r _ <&4; kill -QUIT 0; } & exec "$@" 4<&-';

/**
 * How PostgreSQL's programs are to run on the data in `home`. They refuse root, so root hands `home` to nobody, who
 * reaches it by descriptor 3, since the folders above it are closed.
 * @param {string} home
 */
function accessTo(home) {
  const passed = Object.entries(process.env).filter(([name]) => !/^(PG|LC_|LANG|DARN_)/.test(name));
  const options = { cwd: "/", env: { ...Object.fromEntries(passed), LC_ALL: "C" } };
  const descriptor = openSync(home, "r");
  if (process.getuid?.() !== 0) return { data: join(home, "data"), descriptor, options };
  try {
    execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, home], { stdio: "pipe" });
  } catch {
    throw new Error(
      "PostgreSQL does not run as root, and this sandbox cannot change its user. Run darn as an ordinary user, or with `--sandbox bwrap`.",
    );
  }
  return { data: "/proc/self/fd/3/data", descriptor, options: { ...options, uid: NOBODY, gid: NOBODY } };
}

/**
 * @param {import("./services.cjs").Service} service
 * @param {string} home
 * @param {import("./services.cjs").Plan} plan
 * @returns {import("./server.cjs").Start}
 */
function postgres({ port, template }, home, { socketFolders }) {
  execFileSync("cp", ["-Rp", join(template, "data"), home], { stdio: "pipe" });
  // The last command's lock names a process number, which each sandbox gives out again.
  for (const folder of socketFolders) rmSync(join(folder, `.s.PGSQL.${port}.lock`), { force: true });
  const program = readFileSync(join(template, "program"), "utf8");
  const { data, descriptor, options } = accessTo(home);
  const settings = Object.entries({ ...SETTINGS, port, unix_socket_directories: socketFolders.join(",") });
  const args = ["-D", data, ...settings.flatMap(([name, value]) => ["-c", `${name}=${value}`])];
  return {
    command: ["/bin/sh", "-c", QUIT_WITH_PARENT, "sh", program, ...args],
    options: { ...options, detached: true },
    descriptors: [descriptor, "pipe"],
    readyLine: /ready to accept connections/,
  };
}

module.exports = { accessTo, postgres };
