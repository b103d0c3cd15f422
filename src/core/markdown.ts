/** Text as a fenced block that nothing inside it can close. */
export function codeBlock(text: string, language = ""): string {
  const fence = "`".repeat(Math.max(3, longestBackticks(text) + 1));
  return `${fence}${language}\n${language === "diff" ? text.replace(/\n$/, "") : text.trimEnd()}\n${fence}`;
}

export function codeSpan(text: string): string {
  const ticks = "`".repeat(longestBackticks(text) + 1);
  const padding = text.includes("`") ? " " : "";
  return ticks + padding + oneLine(text) + padding + ticks;
}

/** Text that stays text on one line: no markup, link, HTML, mention or reference. Its own code spans are kept. */
export function plainText(text: string): string {
  return oneLine(text)
    .split(/(`[^`]+`)/)
    .map((part, index) => (index % 2 === 1 ? ` ${part} ` : escapeMarkup(part)))
    .join("")
    .replace(/ {2,}/g, " ")
    .replace(/` ([.,:;)])/g, "`$1")
    .trim();
}

/** As `plainText`, for text whose lines and fenced blocks are worth keeping. */
export function prose(text: string): string {
  return text
    .split(/^```.*$/m)
    .map((part, index) =>
      index % 2 === 1 ? codeBlock(part.replace(/^\n/, "")) : part.trim().split("\n").map(plainText).join("\n"),
    )
    .filter(Boolean)
    .join("\n\n");
}

/** For a reason or an error, which may hold tables to paste into darn.toml. Those become blocks, and the rest is `asText`. */
export function explanation(text: string, asText = plainText): string {
  return text
    .split(/\n\n(\[\[\w+\]\]$(?:\n+(?:\[.+\]|\w+ = .*)$)*)/m)
    .map((part, index) => (index % 2 === 1 ? codeBlock(part, "toml") : asText(part)))
    .filter(Boolean)
    .join("\n\n");
}

/** A zero-width space breaks what a backslash does not: mentions, references to issues, and bare links. */
export function withoutReferences(text: string): string {
  return text.replace(/[@#!]|:(?=\/\/)/g, "$&\u200B");
}

/** GitLab runs a line such as `/merge` with the poster's rights, and its idea of a code block is not Markdown's. */
export function withoutQuickActions(markdown: string): string {
  return markdown.replace(/^\/(?=\r*[a-z])/gim, "\u200B/");
}

function escapeMarkup(text: string): string {
  return withoutReferences(text.replace(/[\\`*_[\]<>|~&]|^\s*[-+/=]/g, (mark) => `\\${mark.trimStart()}`));
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

function longestBackticks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
}
