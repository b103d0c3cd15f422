/** What the names of a language's files say of them. Patterns are tried on paths from the project's root. */
export type FileConventions = {
  /** Tests whose names lack a separate word `test` or `spec`. */
  tests?: RegExp;
  /** Stems of the file that is imported by its folder's name. */
  folderModules?: readonly string[];
  /** What a file can reach with no import of a path: its `folder`, which is imported as one, or the rest of its `package`. */
  sharedScope?: "folder" | "package";
  /** Names of files that take part in all code below their folder, with no import. */
  implied?: RegExp;
  /** Code and settings that belong to a build tool, and not to the program. */
  build?: RegExp;
  /** Stubs and generated code. */
  generated?: RegExp;
  /** The folder below which folders are names of packages, so that `com/example` is not an example. */
  packageRoot?: RegExp;
  /** A string needs no quotes, so a file may be settings as well as a program. */
  hasBareWords?: boolean;
};
