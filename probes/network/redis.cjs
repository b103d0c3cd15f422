const { join } = require("node:path");
const { folderWith } = require("./server.cjs");

const PROGRAMS = ["redis-server", "valkey-server"];
const OFF_PATH = ["/opt/homebrew/bin", "/usr/local/bin", "/usr/bin"];

/**
 * @param {import("./services.cjs").Service} service
 * @param {string} home
 * @returns {import("./server.cjs").Start}
 */
function redis({ port, password }, home) {
  const [program] = PROGRAMS.flatMap((name) => {
    const folder = folderWith([name], OFF_PATH);
    return folder ? join(folder, name) : [];
  });
  if (!program) {
    throw new Error(
      "Redis is not installed where commands run. Install it: `sudo apt install redis-server`, `brew install redis` or `conda install redis-server`.",
    );
  }
  const settings = ["--port", String(port), "--bind", "127.0.0.1", "--save", ""];
  return {
    command: [program, ...settings, ...(password ? ["--requirepass", password] : [])],
    options: { cwd: home, env: { ...process.env, LC_ALL: "C" } },
    readyLine: /ready to accept connections/i,
  };
}

module.exports = { redis };
