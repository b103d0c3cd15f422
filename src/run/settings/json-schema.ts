import { z } from "zod";
import { infoOf, kebabCase, SETTING_NAMES, type SettingName, settingsSchema } from "./schema.ts";

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** The JSON Schema of `darn.toml`, for editors. Draft 7 is the newest that TOML tools all read. */
export function settingsJsonSchema(): JsonSchema {
  const { properties = {}, ...rest } = z.toJSONSchema(settingsSchema, { target: "draft-7" });
  const describe = (name: SettingName): JsonSchema => {
    const { value, untrusted, ...keywords } = properties[name] as JsonSchema;
    return { ...keywords, description: infoOf(name).description };
  };
  return {
    ...rest,
    title: "darn.toml",
    properties: Object.fromEntries(SETTING_NAMES.map((name) => [kebabCase(name), describe(name)])),
  };
}
