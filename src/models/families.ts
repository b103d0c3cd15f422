/** A name may have a gateway's or a cloud's prefix, a date and a suffix, and `-` or `.` within its version. */
const VERSIONS = {
  claude: /claude-(?:[a-z]+-)?(\d)(?:[-.](\d)(?!\d))?/,
  gpt: /gpt-(\d)(?:\.(\d))?(?!\d|.*chat)/,
  gemini: /gemini-(\d)(?:\.(\d))?/,
};

/** The version of a model, such as 4.6, or 0 if it is of another family. */
export function versionOf(family: keyof typeof VERSIONS, name: string): number {
  const [, major = 0, minor = 0] = VERSIONS[family].exec(name) ?? [];
  return Number(`${major}.${minor}`);
}

export function isClaude(name: string): boolean {
  return name.includes("claude");
}

export function isOpenAiReasoner(name: string): boolean {
  return versionOf("gpt", name) >= 5 || /(^|\/)o[1-9]\b/.test(name);
}

/** Whether the model refuses tools with reasoning on Chat Completions. */
export function needsResponses(name: string): boolean {
  return versionOf("gpt", name) >= 5.6;
}
