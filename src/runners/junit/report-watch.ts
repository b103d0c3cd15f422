import { randomUUID } from "node:crypto";
import { readFileSync, rmSync, type Stats } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { wordsOf } from "../../commands/words.ts";
import type { Command } from "../../core/command.ts";
import { isWithin } from "../../core/paths.ts";
import { ECOSYSTEMS } from "../../languages/index.ts";
import type { Copy } from "../../workspace/copy.ts";
import { PACKAGE_FOLDERS } from "../../workspace/file-kinds.ts";
import { statsOf } from "../../workspace/files.ts";
import { readableEntries } from "../../workspace/inventory.ts";
import type { TestEvent } from "../events.ts";
import { RUNNERS } from "../tools/index.ts";
import { WorkingFolder } from "../working-folder.ts";

const MAX_REPORT_SIZE = 64 * 2 ** 20;
/** Build tools copy the fixtures of tests, which may look like reports, beside their classes. */
const RESOURCE = /(^|\/)(test-classes|classes|resources)\//;
const UNSEARCHED = [...PACKAGE_FOLDERS, ".git", ".venv", "venv", ".tox", "__pycache__"];

/** Finds the JUnit XML reports that one command writes, wherever in the project, and none that were there before. */
export class ReportWatch {
  private readonly before: Map<string, Stats>;
  private readonly bundle = `reports-${randomUUID()}`;

  constructor(private readonly copy: Copy) {
    this.before = xmlFiles(copy.dir);
  }

  /** What is written to a borrowed folder is gone when the command ends, so reports there are fetched from inside. */
  around(command: Command): Command {
    const { workspace, exchange } = this.copy;
    const cwd = new WorkingFolder(workspace);
    const named = wordsOf(command).flatMap((word) => (word.endsWith(".xml") ? (word.split("=").at(-1) ?? []) : []));
    const folders = workspace.borrowing.folders
      .map((folder) => join(workspace.project.root, folder))
      .filter(
        (folder) => holdsReports(cwd.at(folder)) || named.some((file) => isWithin(folder, resolve(cwd.path, file))),
      );
    const fetcher = join(workspace.probes, "fetch-reports");
    return folders.length > 0 ? [fetcher, join(exchange, this.bundle), folders.join("\n"), ...command] : command;
  }

  /** `heard` names the runners whose probes reported. Their XML would only say the same again. */
  async collect(heard: readonly string[]): Promise<TestEvent[]> {
    const reports = [...this.written(), ...this.fetched()]
      .filter(([path]) => !RESOURCE.test(path))
      .map(([path, xml]) => ({
        path,
        xml,
        runner: RUNNERS.find(({ reports }) => reports?.test(path))?.name ?? "junit",
      }))
      .filter(({ xml, runner }) => /<testsuites?[\s>]/.test(xml.slice(0, 2000)) && (runner !== "junit" || !heard[0]))
      .sort((a, b) => (a.path < b.path ? -1 : 1));
    if (reports.length === 0) return [];
    const { reportEvents } = await import("./report-events.ts");
    return reportEvents(reports, this.copy);
  }

  private written(): [string, string][] {
    return [...xmlFiles(this.copy.dir)]
      .filter(([file, { ctimeMs, size }]) => this.before.get(file)?.ctimeMs !== ctimeMs && size <= MAX_REPORT_SIZE)
      .map(([file]) => [relative(this.copy.dir, file), readFileSync(file, "utf8")]);
  }

  private fetched(): [string, string][] {
    const fields = this.copy.received(this.bundle)?.toString().split("\0") ?? [];
    rmSync(join(this.copy.exchange, this.bundle), { force: true, recursive: true });
    return fields.flatMap((xml, at) =>
      at % 2 === 1 ? [[relative(this.copy.rootInside, fields[at - 1] ?? ""), xml]] : [],
    );
  }
}

function holdsReports(folder: WorkingFolder): boolean {
  const name = basename(folder.path);
  const isBuildOutput = ECOSYSTEMS.flatMap(({ reportFolders = {} }) => Object.entries(reportFolders)).some(
    ([manifest, output]) => output === name && folder.has(`../${manifest}`),
  );
  return isBuildOutput || /report|result|junit/i.test(name);
}

function xmlFiles(root: string): Map<string, Stats> {
  const files = new Map<string, Stats>();
  for (let pending = [root], folder = pending.pop(); folder; folder = pending.pop()) {
    for (const entry of readableEntries(folder)) {
      const path = `${folder}/${entry.name}`;
      if (entry.isDirectory() && !UNSEARCHED.includes(entry.name)) pending.push(path);
      const stats = entry.isFile() && entry.name.endsWith(".xml") && statsOf(path);
      if (stats) files.set(path, stats);
    }
  }
  return files;
}
