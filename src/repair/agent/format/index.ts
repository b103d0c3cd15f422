import { isUtf8 } from "node:buffer";
import { join } from "node:path";
import { succeeded } from "../../../core/execution.ts";
import { withoutBom } from "../../../core/file-text.ts";
import { type FileChange, type Patch, sameState, textOf } from "../../../core/patch.ts";
import { SNIPPET_SECONDS } from "../../../core/time-limits.ts";
import { seenFrom } from "../../../inspect/find-tool.ts";
import type { Copy } from "../../../workspace/copy.ts";
import { writeState } from "../../../workspace/files.ts";
import { replaceAll } from "../edit/replace.ts";
import type { ToolContext } from "../tools/tool.ts";
import { type Formatting, formattingFor } from "./find-formatter.ts";
import { formatTouchedLines } from "./touched-lines.ts";

const [INPUT, OUTPUT] = ["to-format", "formatted"];

type FormatContext = Pick<ToolContext, "failure" | "work" | "getCopy" | "emit">;

/** The model's work with the lines that it touched in the project's format. `writes` are the files that this changed. */
export async function formatWork(context: FormatContext): Promise<{ work: Patch; writes: Patch }> {
  const frozen = context.failure?.check.files ?? [];
  const work: FileChange[] = [];
  for (const change of context.work) {
    const isFrozen = frozen.some(({ path, after }) => path === change.path && sameState(after, change.after));
    work.push((isFrozen ? null : await formatChange(context, change)) ?? change);
  }
  return { work, writes: work.filter((change) => !context.work.includes(change)) };
}

async function formatChange(
  { getCopy, emit }: FormatContext,
  { path, before, after }: FileChange,
): Promise<FileChange | null> {
  if (!after || after.kind === "symlink" || !isUtf8(after.bytes)) return null;
  const copy = await getCopy();
  const formatting = formattingFor(copy.workspace, path, copy.rootInside);
  if (!formatting) return null;

  const linesIn = (text: string): string[] => withoutBom(text).split(/\r?\n/);
  const edited = linesIn(textOf(after));
  const whole = await format(copy, formatting, edited.join("\n"));
  if (whole === null) return null;
  const text = formatTouchedLines(before ? linesIn(textOf(before)) : [], edited, linesIn(whole)).join("\n");
  if (text === edited.join("\n")) return null;
  // Some of a formatter's changes can be wrong without the rest. These are right if they lead to the same whole.
  if (text !== whole && (await format(copy, formatting, text)) !== whole) return null;

  const change = { path, before, after: { ...after, bytes: Buffer.from(replaceAll(textOf(after), text)) } };
  emit({ type: "note", text: `${formatting.name} formatted the new lines of ${path}.` });
  return change;
}

/** Null where the formatter fails, as it does on a syntax error. */
async function format(copy: Copy, { program, args, folder }: Formatting, text: string): Promise<string | null> {
  writeState(copy.exchange, INPUT, { kind: "file", bytes: Buffer.from(text) });
  const places = [join(copy.exchange, INPUT), join(copy.exchange, OUTPUT), join(copy.rootInside, folder)];
  const script = 'exec <"$1" >"$2" && cd "$3" && shift 3 && exec "$@"';
  const command = ["/bin/sh", "-c", script, "sh", ...places, seenFrom(copy, program), ...args];
  const execution = await copy.run(command, { timeoutSeconds: SNIPPET_SECONDS, services: "none" });
  return (succeeded(execution) && copy.received(OUTPUT)?.toString()) || null;
}
