import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { rankByText } from "../../src/diagnose/retrieve/index.ts";
import { noSandbox } from "../../src/sandbox/none.ts";
import { NO_EXCEPTIONS } from "../../src/sandbox/sandbox.ts";
import { findProject } from "../../src/workspace/project.ts";
import { createWorkspace } from "../../src/workspace/workspace.ts";
import { checkOut, type Issue, isHit, readIssues } from "./issues.ts";
import { locateCommand } from "./locate.ts";

const USAGE = `npm run bench:retrieval -- ISSUES.jsonl CLONES WORK [options]
  CLONES holds a clone of each repository as OWNER+NAME. WORK keeps checkouts and indexes from run to run.
  --half tuning|held-out   only that half
  --every N                only every Nth issue
  --command                go through \`darn locate\`, not retrieval alone
  --no-history             ignore the repository's commits
  --embeddings local       use the runtime installed in WORK/cache/embeddings`;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    half: { type: "string" },
    every: { type: "string", default: "1" },
    command: { type: "boolean" },
    "no-history": { type: "boolean" },
    embeddings: { type: "string" },
  },
});
const [issuesFile, clones, work] = positionals.map((path) => resolve(path));
if (!issuesFile || !clones || !work) throw new Error(`Usage: ${USAGE}`);

const issues = readIssues(issuesFile)
  .filter(({ half }) => half === (flags.half ?? half))
  .filter((_, place) => place % Number(flags.every) === 0);
const results = [];
for (const issue of issues) {
  const tree = join(work, issue.id, "tree");
  checkOut(issue, clones, tree);
  const files = flags.command ? locateFiles(issue, tree, work) : await retrieveFiles(issue, tree, work);
  results.push({ issue, files });
  console.error(issue.id, issue.gold_files.map((file) => files.indexOf(file) + 1 || "-").join(" "));
}

for (const half of ["tuning", "held-out", "all"]) {
  const part = results.filter(({ issue }) => half === "all" || issue.half === half);
  const shares = [1, 3, 5, 10].map((count) => {
    const hits = part.filter(({ issue, files }) => isHit(files, issue, count)).length;
    return `top ${count}: ${hits} (${((100 * hits) / part.length).toFixed(1)}%)`;
  });
  if (part.length > 0) console.log([half.padEnd(8), `${part.length} issues`, ...shares].join("   "));
}

async function retrieveFiles({ issue: text }: Issue, tree: string, home: string): Promise<string[]> {
  const project = await findProject(tree);
  const workspace = await createWorkspace({
    project: flags["no-history"] ? { ...project, repository: null } : project,
    chooseSandbox: async () => noSandbox,
    exceptions: NO_EXCEPTIONS,
    dir: join(home, "workspaces", String(process.pid)),
    leftOut: [],
    programs: [],
    hostEnvironment: { PATH: process.env.PATH },
    signal: new AbortController().signal,
    readInPlace: true,
  });
  const ranked = await rankByText({
    workspace,
    cacheDir: join(home, "cache"),
    text,
    limit: 10,
    embeddings: flags.embeddings,
  });
  workspace.close();
  return ranked.map(({ file }) => file);
}

function locateFiles({ issue }: Issue, tree: string, home: string): string[] {
  const issueFile = join(tree, "../issue.md");
  writeFileSync(issueFile, issue);
  const { args, env } = locateCommand(tree, issueFile, home);
  const output = execFileSync(process.execPath, args, { env, encoding: "utf8", stdio: "pipe" });
  const { locations }: { locations: { file: string }[] } = JSON.parse(output);
  return [...new Set(locations.map(({ file }) => file))];
}
