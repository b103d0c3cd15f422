/** A folder of the project, as a command that starts there sees it. */
export type CommandFolder = {
  /** Absolute. */
  readonly path: string;
  has(file: string): boolean;
  /** Empty for a file that is not there. */
  text(file: string): string;
  /** This folder and those above it in the project, nearest first. */
  upwards(): CommandFolder[];
};

/** What a script or target comes to: shell lines that run in turn in `folder`, once those of `setUp` have led there. */
export type Expansion = { setUp: string[]; before: string[]; line: string; after: string[]; folder: string };
