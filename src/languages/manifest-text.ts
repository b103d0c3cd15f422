// Manifests are only searched, so that one with comments or a slip in it still gives what it can.

export function quotedIn(text: string): string[] {
  return [...text.matchAll(/"([^"\n]*)"|'([^'\n]*)'/g)].map(([, double, single]) => double ?? single ?? "");
}

/** The lines of a TOML file under the heading `[name]`. */
export function tomlTable(text: string, name: string): string {
  return text.split(/^(?=[ \t]*\[)/m).find((table) => table.trimStart().startsWith(`[${name}]`)) ?? "";
}

/** The `members` of a TOML table, and with a `!` before each those that it excludes. */
export function tomlMembers(text: string, table: string): string[] {
  const lines = tomlTable(text, table).replace(/#.*/g, "");
  const list = (key: string): string[] =>
    quotedIn(new RegExp(`^\\s*${key}\\s*=\\s*\\[[^\\]]*`, "m").exec(lines)?.[0] ?? "");
  return [...list("members"), ...list("exclude").map((glob) => `!${glob}`)];
}
