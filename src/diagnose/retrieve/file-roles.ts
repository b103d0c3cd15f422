import { anyOf } from "../../core/text.ts";
import { allFacts, isManifest, languageOf } from "../../languages/index.ts";
import { OTHER_SOURCE } from "../../languages/other/files.ts";
import { isTestFile } from "../../languages/test-files.ts";

/** What a file is for. `aside` is code that the project does not ship or did not write. */
export type FileRole = "source" | "test" | "aside" | "other";

const ASIDE =
  /^(docs?|build|dist|out|testing)\/|(^|\/)(examples?|samples?|demos?|tutorials?|bench(marks?|es)?|asv_bench|vendor(ed)?|_vendor|third_?party|c?extern(al)?|generated)\//i;
const PACKAGE_FOLDERS = new RegExp(`(?:${anyOf(allFacts(({ files }) => files.packageRoot)).source}).*/`);
const UNREADABLE =
  /[.-]min\.(js|css)$|\.(map|lock|svg|po|pot|csv|tsv|jsonl|ipynb|eps|pdf|pem|key|crt)$|(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum)$/i;
const TOOLING =
  /(^|\/)(\.[^/]+(\/|$)|(tox\.ini|Makefile|Dockerfile|LICEN[SC]E[^/]*|(README|CHANGE|CONTRIBUTING|HISTORY)[^/]*)$)/;

export function roleOf(path: string): FileRole {
  if (isTestFile(path)) return "test";
  if (!isCodeFile(path)) return "other";
  const isAside = ASIDE.test(path.replace(PACKAGE_FOLDERS, "/")) || languageOf(path)?.files.generated?.test(path);
  return isAside ? "aside" : "source";
}

export function isCodeFile(path: string): boolean {
  return languageOf(path) !== null || OTHER_SOURCE.test(path);
}

/** Files that build, check or describe a project, and that its program does not read. */
export function isTooling(path: string): boolean {
  return !isCodeFile(path) && (isManifest(path) || TOOLING.test(path));
}

/** Data, keys and generated text, which say nothing of where a bug is. */
export function isWorthIndexing(path: string): boolean {
  return !UNREADABLE.test(path);
}
