import { awaitRepairs } from "./awaiting.ts";
import { conversionRepairs } from "./conversion.ts";
import { importRepairs } from "./imports.ts";
import { keywordRepairs } from "./keywords.ts";
import { nameRepairs } from "./near-name.ts";
import { layoutRepairs, syntaxRepairs } from "./syntax.ts";

/** All that an error can force. Each picks those of a file's changes that are of its kind, and that the error calls for. */
export const KINDS = {
  "the syntax": syntaxRepairs,
  "the import": importRepairs,
  "the one near name": nameRepairs,
  "the conversion": conversionRepairs,
  "the `await`": awaitRepairs,
  "the keyword": keywordRepairs,
  "the layout": layoutRepairs,
};
