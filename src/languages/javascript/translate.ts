import { dirname, join } from "node:path";
import type { Transform } from "sucrase";
import { messageOf } from "../../core/errors.ts";
import type { ProjectTexts, ServerPlan } from "../facts/probe.ts";

const MAX_FILES = 300;
/** Only a bundler or a test runner resolves `from "./util"`. */
const BARE_IMPORT = /\bfrom\s*["']\.{1,2}\/[^."']*["']/;

/** TypeScript or an ES module as CommonJS with the same line numbers, which the probe can load again and again. */
export const translate: NonNullable<ServerPlan["translate"]> = async (path, text) => {
  const { transform } = await import("sucrase");
  const transforms: Transform[] = ["imports"];
  if (/\.[cm]?tsx?$/.test(path)) transforms.push("typescript");
  if (path.endsWith("x")) transforms.push("jsx");
  try {
    return { code: transform(text, { transforms, disableESTransforms: true }).code };
  } catch (error) {
    const [, message = messageOf(error), line = "1"] = /^(.*) \((\d+):\d+\)$/.exec(messageOf(error)) ?? [];
    return { message, line: Number(line) };
  }
};

/** Those of `entries` that Node cannot load as they are, and all that these import, as CommonJS. */
export async function translateWithImports(entries: string[], project: ProjectTexts): Promise<Record<string, string>> {
  const files = new Set(entries.filter((path) => /(ts|x)$/.test(path) || BARE_IMPORT.test(project.text(path) ?? "")));
  const translated: Record<string, string> = {};
  for (const path of files) {
    const result = await translate(path, project.text(path) ?? "");
    if (!("code" in result)) continue;
    translated[path] = result.code;
    for (const [, name = ""] of result.code.matchAll(/\brequire\(["'](\.[^"']*)/g)) {
      const stem = join(dirname(path), name).replace(/\.[cm]?[jt]sx?$/, "");
      const names = [stem, `${stem}/index`].flatMap((it) =>
        ["ts", "tsx", "mts", "cts", "js", "jsx"].map((end) => `${it}.${end}`),
      );
      const imported = names.find((it) => project.files.has(it));
      if (imported && files.size < MAX_FILES) files.add(imported);
    }
  }
  return translated;
}
