// V8 saves bytecode only for functions that have run. So this takes the bundle through one small run, against a
// model that is a few lines here. Where that run fails, as it does without git, darn only starts a little later.
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadBundle } from "../bin/bundle.js";

const CALLS = [
  { name: "run_command", arguments: '{"command":"true"}' },
  { name: "give_up", arguments: '{"reason":"This is a rehearsal."}' },
];

const model = createServer((request, response) => {
  const call = { index: 0, id: `call_${CALLS.length}`, type: "function", function: CALLS.shift() };
  const chunk = { choices: [{ index: 0, delta: { tool_calls: [call] }, finish_reason: "tool_calls" }] };
  request.resume();
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
});
await once(model.listen(0, "127.0.0.1"), "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (model.address());

const scratch = mkdtempSync(join(tmpdir(), "darn-build-"));
const project = join(scratch, "project");
mkdirSync(project);
writeFileSync(join(project, "README.md"), "");
process.env.DARN_HOME = join(scratch, "state");

const { entry, script, cacheFile } = loadBundle();
await entry.warmUp();
const flags = ["--sandbox", "none", "--model", "compatible/none", "--base-url", `http://127.0.0.1:${port}`];
await entry.main(["fix", "-C", project, ...flags, "--max-steps", "2", "--", "test -f fixed"]);
writeFileSync(cacheFile, script.createCachedData());

model.close().closeAllConnections();
rmSync(scratch, { recursive: true });
