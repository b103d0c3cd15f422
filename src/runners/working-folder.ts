import { existsSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { type Command, quoteWord, shellCommand, showCommand } from "../core/command.ts";
import { withoutBom } from "../core/file-text.ts";
import { isWithin } from "../core/paths.ts";
import { findInSandbox } from "../sandbox/find-program.ts";
import type { WorkspaceBase } from "../workspace/base.ts";

/** The project as a command that starts in one of its folders sees it. */
export class WorkingFolder {
  constructor(
    readonly workspace: WorkspaceBase,
    /** Absolute. */
    readonly path: string = workspace.project.cwd,
  ) {}

  /** Relative to the project's root, which is `.`. */
  get folder(): string {
    return relative(this.workspace.project.root, this.path) || ".";
  }

  at(path: string): WorkingFolder {
    return new WorkingFolder(this.workspace, resolve(this.path, path));
  }

  /** This folder and those above it in the project, nearest first. */
  upwards(): WorkingFolder[] {
    const above = dirname(this.path);
    return above !== this.path && isWithin(this.workspace.project.root, above)
      ? [this, ...this.at("..").upwards()]
      : [this];
  }

  /** Whether the user has this file or folder, ignored ones included. */
  has(path: string): boolean {
    return existsSync(this.workspace.onDisk(resolve(this.path, path)));
  }

  /** Empty for a file that is not there. Without BOM or carriage returns. */
  text(path: string): string {
    const text = this.workspace.snapshot.text(relative(this.workspace.project.root, resolve(this.path, path)));
    return withoutBom(text ?? "").replaceAll("\r\n", "\n");
  }

  /** The project's files under this folder, relative to it. */
  files(): string[] {
    const prefix = join(relative(this.workspace.project.root, this.path), "/").replace(/^\/$/, "");
    return [...this.workspace.snapshot.files].flatMap((file) =>
      file.startsWith(prefix) ? file.slice(prefix.length) : [],
    );
  }

  /** The way from here to `path`, which is absolute or starts at the project's root. Never mistaken for an option. */
  routeTo(path: string): string {
    return (relative(this.path, resolve(this.workspace.project.root, path)) || ".").replace(/^-/, "./-");
  }

  routesTo(paths: readonly string[]): string[] {
    return paths.map((path) => this.routeTo(path));
  }

  /** The project's file that a tool means by a path from here or from a folder above. Relative to the project's root. */
  find(path: string): string | undefined {
    const { project, snapshot } = this.workspace;
    return this.upwards()
      .map((folder) => relative(project.root, resolve(folder.path, path)))
      .find((file) => snapshot.files.has(file));
  }

  program(name: string): string | null {
    return findInSandbox(name, this.workspace, this.path);
  }

  /** `command`, made to run here though it is started where the user stands. */
  enter(command: Command): Command {
    const route = relative(this.workspace.project.cwd, this.path);
    return route ? shellCommand(`cd ${quoteWord(route)} && ${showCommand(command)}`) : command;
  }
}
