// Listens on ports of the sandbox's own loopback, and passes each connection to the Unix socket that darn has for it.
const { once } = require("node:events");
const { connect, createServer } = require("node:net");
const { accompany } = require("./companion.cjs");

/**
 * @param {number} port
 * @param {string} host
 */
function relay(port, host) {
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (inner) => {
    const outer = connect({ path: `./${port}`, allowHalfOpen: true });
    inner.on("error", () => outer.destroy()).pipe(outer);
    outer.on("error", () => inner.destroy()).pipe(inner);
  });
  return once(server.listen(port, host), "listening");
}

accompany(async (/** @type {{ folder: string, ports: number[] }} */ { folder, ports }) => {
  // A socket's whole path may be longer than the kernel takes.
  process.chdir(folder);
  for (const port of ports) {
    await relay(port, "127.0.0.1");
    // Not every machine has IPv6.
    await relay(port, "::1").catch(() => {});
  }
});
