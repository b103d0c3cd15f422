import { languageOf } from "../../languages/index.ts";
import { isTestFile } from "../../languages/test-files.ts";

/** What a file is for. `aside` is code that the project does not ship or did not write. */
export type Role = "source" | "test" | "aside" | "other";

/** Source in languages that darn has no grammar for. */
const OTHER_SOURCE =
  /\.(c|cc|cpp|cxx|h|hpp|cs|kt|kts|scala|swift|m|mm|rb|php|pl|pm|lua|r|jl|dart|ex|exs|erl|hs|ml|clj|zig|pyx|sql|vue|svelte|ps1)$/i;
const ASIDE =
  /^(docs?|build|dist|out|testing)\/|(^|\/)(examples?|samples?|demos?|tutorials?|bench(marks?|es)?|asv_bench|vendor(ed)?|_vendor|third_?party|c?extern(al)?|generated)\/|\.(d\.[cm]?ts|pyi|pb\.go)$|_pb2\.py$|-\d+\.\d+\.\d+\.js$/i;
const UNREADABLE =
  /[.-]min\.(js|css)$|\.(map|lock|svg|po|pot|csv|tsv|jsonl|ipynb|eps|pdf|pem|key|crt)$|(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum)$/i;
const TOOLING =
  /(^|\/)(\.[^/]+(\/|$)|(Cargo\.toml|package\.json|pyproject\.toml|setup\.cfg|tox\.ini|go\.mod|pom\.xml|build\.gradle(\.kts)?|Makefile|Dockerfile|LICEN[SC]E[^/]*|(README|CHANGE|CONTRIBUTING|HISTORY)[^/]*)$)/;

export function roleOf(path: string): Role {
  if (isTestFile(path)) return "test";
  if (!isCodeFile(path)) return "other";
  // Java's package names are folders, and `com/example` is not an example.
  return ASIDE.test(path.replace(/\/(java|kotlin)\/.*\//, "/")) ? "aside" : "source";
}

export function isCodeFile(path: string): boolean {
  return languageOf(path) !== null || OTHER_SOURCE.test(path);
}

/** Files that build, check or describe a project, and that its program does not read. */
export function isTooling(path: string): boolean {
  return !isCodeFile(path) && TOOLING.test(path);
}

/** Data, keys and generated text, which say nothing of where a bug is. */
export function isWorthIndexing(path: string): boolean {
  return !UNREADABLE.test(path);
}
