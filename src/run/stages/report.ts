import type { Command } from "../../core/command.ts";
import type { Report } from "../../core/report.ts";
import { readReport } from "../../report/index.ts";

export async function reportStage(command: Command | null, issue?: string): Promise<Report> {
  return { command, ...(issue === undefined ? { text: "", traces: [] } : await readReport({ text: issue })) };
}
