import { basename } from "node:path";
import { quoteWord } from "../../core/command.ts";
import { findProgram } from "../find-program.ts";
import { type Probe, stderrOf } from "../probe.ts";
import { CONFINED } from "./arguments.ts";
import { ask, clientOf } from "./engine.ts";
import { docker } from "./index.ts";

/** Holds Node, Python, git, make and a C compiler. */
const DEFAULT_IMAGE = "node:22-bookworm";
const DEFAULT_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
const LIST_PROGRAMS = `
IFS=:
for folder in $1; do for file in "$folder"/*; do [ -f "$file" ] && [ -x "$file" ] && echo "$file"; done; done
exit 0
`;

export async function probeDocker(path: string | undefined, image = DEFAULT_IMAGE): Promise<Probe> {
  const program = findProgram("docker", path, "/");
  if (!program) return { works: false, problem: "Docker is not installed.", remedy: "Install Docker." };
  const client = clientOf(program, path);
  const [security, variables] = await Promise.allSettled([
    ask(client, ["version"]).then(() => ask(client, ["info", "--format", "{{.SecurityOptions}}"])),
    ask(client, ["image", "inspect", "--format", "{{range .Config.Env}}{{println .}}{{end}}", "--", image]),
  ]);
  if (security.status === "rejected") {
    const problem = `The Docker engine does not answer (${stderrOf(security.reason)}).`;
    return { works: false, problem, remedy: "Start it, and make `docker info` work for this user." };
  }
  if (variables.status === "rejected") {
    const remedy = `darn never pulls one: run \`docker pull ${quoteWord(image)}\`, or name another as \`image\`.`;
    return { works: false, problem: `Docker does not have the image ${image}.`, remedy };
  }
  const imagePath = /^PATH=(.*)/m.exec(variables.value)?.[1] ?? DEFAULT_PATH;
  const listing = ["run", "--rm", ...CONFINED, "--network=none", "--", image, "-c", LIST_PROGRAMS, "sh", imagePath];
  try {
    const paths = (await ask(client, listing)).split("\n").filter(Boolean);
    const programs = new Map(paths.reverse().map((file) => [basename(file), file]));
    const engine = { ...client, image, imagePath, programs, isRootless: security.value.includes("rootless") };
    return { works: true, open: (exceptions) => docker(engine, exceptions) };
  } catch (error) {
    const problem = `A container of ${image} does not run (${stderrOf(error)}).`;
    return { works: false, problem, remedy: "The image must hold /bin/sh, and be built for this machine." };
  }
}
