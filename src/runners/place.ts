import { existsSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { type Command, quoteWord, shellCommand, showCommand } from "../core/command.ts";
import { withoutBom } from "../core/file-text.ts";
import { isWithin } from "../core/paths.ts";
import { findInSandbox } from "../sandbox/find-program.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** The project as a command that starts in one of its folders sees it. */
export class Place {
  constructor(
    readonly workspace: Workspace,
    /** Absolute. */
    readonly folder: string = workspace.project.cwd,
  ) {}

  at(path: string): Place {
    return new Place(this.workspace, resolve(this.folder, path));
  }

  /** This folder and those above it in the project, nearest first. */
  upwards(): Place[] {
    const above = dirname(this.folder);
    return above !== this.folder && isWithin(this.workspace.project.root, above)
      ? [this, ...this.at("..").upwards()]
      : [this];
  }

  /** Whether the user has this file or folder, ignored ones included. */
  has(path: string): boolean {
    return existsSync(resolve(this.folder, path));
  }

  /** Empty for a file that is not there. Without BOM or carriage returns. */
  text(path: string): string {
    const text = this.workspace.snapshot.text(relative(this.workspace.project.root, resolve(this.folder, path)));
    return withoutBom(text ?? "").replaceAll("\r\n", "\n");
  }

  /** The project's files under this folder, relative to it. */
  files(): string[] {
    const prefix = join(relative(this.workspace.project.root, this.folder), "/").replace(/^\/$/, "");
    return [...this.workspace.snapshot.files].flatMap((file) =>
      file.startsWith(prefix) ? file.slice(prefix.length) : [],
    );
  }

  /** The way from here to `path`, which is absolute or starts at the project's root. Never mistaken for an option. */
  routeTo(path: string): string {
    return (relative(this.folder, resolve(this.workspace.project.root, path)) || ".").replace(/^-/, "./-");
  }

  routesTo(paths: readonly string[]): string[] {
    return paths.map((path) => this.routeTo(path));
  }

  /** The project's file that a tool means by a path from here or from a folder above. Relative to the project's root. */
  find(path: string): string | undefined {
    const { project, snapshot } = this.workspace;
    return this.upwards()
      .map(({ folder }) => relative(project.root, resolve(folder, path)))
      .find((file) => snapshot.files.has(file));
  }

  program(name: string): string | null {
    return findInSandbox(name, this.workspace, this.folder);
  }

  /** `command`, made to run here though it is started where the user stands. */
  enter(command: Command): Command {
    const route = relative(this.workspace.project.cwd, this.folder);
    return route ? shellCommand(`cd ${quoteWord(route)} && ${showCommand(command)}`) : command;
  }
}
