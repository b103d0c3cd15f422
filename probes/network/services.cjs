// Starts a command's services in their order (src/workspace/services/index.ts).
const { appendFileSync, existsSync, mkdirSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { join } = require("node:path");
const { accompany } = require("./companion.cjs");
const { postgres } = require("./postgres.cjs");
const { redis } = require("./redis.cjs");
const { LoggedProcess, accepts, until } = require("./server.cjs");

/**
 * @typedef {object} Service
 * @property {string} label
 * @property {number} port
 * @property {"postgres" | "redis"} [kind]
 * @property {string} [start]
 * @property {string} [prepare]
 * @property {string} [password]
 * @property {string} template
 *
 * @typedef {object} Plan
 * @property {Service[]} services
 * @property {string} folder Is removed after the command.
 * @property {string} root
 * @property {[string, string][]} variables
 * @property {string[]} socketFolders
 * @property {boolean} isPrivate Whether the sandbox has a network of its own.
 * @property {number} seconds
 */

const RECIPES = { postgres, redis };
const SHELL = existsSync("/bin/bash") ? "/bin/bash" : "/bin/sh";
/** The last command's server may still be closing. */
const CLOSING_SECONDS = 2;

accompany(async (/** @type {Plan} */ plan) => {
  // With a job, darn's probes would take a server for the tests.
  for (const name of Object.keys(process.env)) if (/^DARN_(?!COMMAND$)/.test(name)) delete process.env[name];
  for (const service of plan.isPrivate ? [] : plan.services) await refuseIfTaken(service);
  for (const service of plan.services) {
    await start(service, plan);
    if (service.prepare) await prepare(service, service.prepare, plan);
  }
});

/** @param {Service} service */
async function refuseIfTaken({ label, port }) {
  if (await until(async () => !(await accepts(port)), CLOSING_SECONDS)) return;
  throw new Error(
    `The service ${label} was not started: this command shares this machine's network, where another server has that port, and the tests would reach that one. Stop it, or give the service another \`port\`.`,
  );
}

/**
 * @param {Service} service
 * @param {Plan} plan
 */
async function start(service, plan) {
  const { label, port, kind } = service;
  const home = join(plan.folder, String(port));
  mkdirSync(home);
  const how = kind ? RECIPES[kind](service, home, plan) : shellLine(service.start ?? "", plan);
  const server = new LoggedProcess(how, join(tmpdir(), `service-${port}.log`));
  const isReady = async () => (how.readyLine?.test(server.log()) ?? true) && (await accepts(port));
  // A line that ends well may have left a daemon.
  const isSettled = await until(async () => server.hasFailed || (await isReady()), plan.seconds);
  if (server.hasFailed) throw new Error(server.explain(`The service ${label} did not start: it ${server.ending}`));
  if (!isSettled) throw new Error(server.explain(`The service ${label} took no connection in ${plan.seconds} s`));
  void server.ended.then(() => {
    const note = server.explain(`darn: while the command ran, the service ${label} ${server.ending}`);
    if (server.hasFailed) appendFileSync(join(plan.folder, "ended"), `\n${note}\n`);
  });
}

/**
 * @param {Service} service
 * @param {string} line
 * @param {Plan} plan
 */
async function prepare({ label, port }, line, plan) {
  const step = new LoggedProcess(shellLine(line, plan), join(tmpdir(), `service-${port}-prepare.log`));
  if ((await until(() => step.ending !== null, plan.seconds)) && !step.hasFailed) return;
  const ending = step.ending ?? `did not finish in ${plan.seconds} s`;
  throw new Error(step.explain(`The service ${label} did not start: \`${line}\` ${ending}`));
}

/**
 * @param {string} line
 * @param {Plan} plan
 * @returns {import("./server.cjs").Start}
 */
function shellLine(line, { root, variables }) {
  return {
    command: [SHELL, "-c", line],
    options: { cwd: root, env: { ...process.env, ...Object.fromEntries(variables) } },
  };
}
