import { defaultLimits, infoOf, kebabCase, type SettingName, type Settings } from "./schema.ts";

/**
 * What may be taken from a file that nobody has trusted, given the settings that would hold without it. `ignored`
 * names the rest, for a warning.
 */
export function tighten(own: Settings, asked: Settings): { taken: Settings; ignored: string | null } {
  const standing: Settings = { ...defaultLimits(own), ...withoutBlanks(own) };
  const taken: Settings = {};
  const ignored: string[] = [];
  for (const name of Object.keys(asked) as SettingName[]) {
    const value = allowed(name, standing[name], asked[name]);
    if (value !== undefined) Object.assign(taken, { [name]: value });
    else ignored.push(kebabCase(name) + (infoOf(name).untrusted === "lower" ? ` above ${standing[name]}` : ""));
  }
  if (taken.suite !== undefined && taken.suite !== own.suite) taken.suiteIsUntrusted = true;
  return { taken, ignored: ignored.length > 0 ? ignored.join(", ") : null };
}

export function withoutBlanks(settings: Settings): Settings {
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}

function allowed(name: SettingName, standing: unknown, asked: unknown): unknown {
  if (asked === standing) return asked;
  switch (infoOf(name).untrusted) {
    case "any":
      return standing ?? asked;
    case "lower":
      return standing === undefined || Number(asked) < Number(standing) ? asked : undefined;
    case "adds":
      return [standing ?? [], asked].flat();
    case "extra-suite":
      return asked !== "none" && (standing ?? "none") === "none" ? asked : undefined;
    case undefined:
      return undefined;
  }
}
