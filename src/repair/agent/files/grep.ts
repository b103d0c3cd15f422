import { execFile } from "node:child_process";
import { createRequire } from "node:module";
import { dependencyFile } from "../../../core/package-files.ts";
import { escapeRegExp } from "../../../core/text.ts";

const MAX_BYTES = 256 * 1024;
const SECONDS = 20;
const RIPGREP_REFUSED = 2;

/** The lines under `folder` that hold `query`, as text or as a regular expression. Symlinks are not followed. */
export async function grep(root: string, folder: string, query: string): Promise<string[]> {
  const literal = escapeRegExp(query);
  const either = await ripgrep(root, folder, [query, literal]);
  const { lines } =
    either.status === RIPGREP_REFUSED && either.lines.length === 0 ? await ripgrep(root, folder, [literal]) : either;
  return lines;
}

function ripgrep(
  cwd: string,
  folder: string,
  patterns: readonly string[],
): Promise<{ status: unknown; lines: string[] }> {
  // The package's own entry is ESM, which the bundle cannot load. All that it does is find this file.
  const program = createRequire(dependencyFile("@vscode/ripgrep")).resolve(
    `@vscode/ripgrep-${process.platform}-${process.arch}/bin/rg`,
  );
  const args = [
    ...["--no-config", "--no-ignore-parent", "--no-require-git", "--hidden", "--glob=!.git", "--glob=!node_modules"],
    ...["--line-number", "--with-filename", "--smart-case", "--sort=path", "--max-count=20"],
    ...["--max-columns=200", "--max-columns-preview"],
    ...patterns.map((pattern) => `--regexp=${pattern}`),
    ...["--", folder || "."],
  ];
  return new Promise((resolve) => {
    execFile(program, args, { cwd, env: {}, maxBuffer: MAX_BYTES, timeout: SECONDS * 1000 }, (error, stdout) => {
      const lines = stdout.split("\n").slice(0, -1);
      resolve({ status: error?.code, lines: lines.map((line) => line.replace(/^\.\/|\r$/g, "")) });
    });
  });
}
