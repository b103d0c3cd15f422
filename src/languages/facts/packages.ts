/** A file that makes its folder a workspace. `read` gives globs for the folders, with `manifest`, that belong to it. */
export type MemberList = { file: string; manifest: string; read(text: string): string[] };

/** Another name for a path, which starts at the folder of the file that says so. Both may hold one `*`. */
export type PathAlias = { name: string; target: string };

/** How the packages of one repository are listed, and how one comes to use another. */
export type PackageFacts = {
  members: readonly MemberList[];
  /** Each folder of source is a package too, named by its way from the manifest. */
  foldersArePackages?: true;
  /** The modules that a file imports by name. */
  imports?(text: string): string[];
  /** An import that no manifest lists is an alias, which may lead anywhere. */
  listsEveryImport?: true;
  /** Code can load no package that its manifest does not name. */
  loadsOnlyDeclared?: true;
  aliases?: { files: RegExp; read(text: string): PathAlias[] };
  /** The commands that a manifest installs. */
  programs?(manifest: string): string[];
  /** Whether a file at the top of a workspace steers the tests of its members, though none of them names it. */
  isSharedConfig?(name: string, text: string): boolean;
  /** Matches the manifest of a package that every test run loads, once it is installed. */
  plugin?: RegExp;
};
