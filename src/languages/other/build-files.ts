const BUILD_FILE =
  /(^|\/)(setup\.py|noxfile\.py|build\.rs|(gulp|grunt|rake)file(\.\w+)?|[^/]*\.(conf(ig)?\.\w+|gemspec)|\.[^/]*rc\.\w+|package(-lock)?\.json|tsconfig[^/]*)$/i;

/** Whether a file, though it may be written in a project's language, belongs to a build tool and not to the program. */
export function isBuildFile(path: string): boolean {
  return BUILD_FILE.test(path);
}
