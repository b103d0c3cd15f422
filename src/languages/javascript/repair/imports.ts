import { dirname, extname, relative } from "node:path";
import { escapeRegExp } from "../../../core/text.ts";
import type { CrashSite } from "../../facts/repair.ts";
import { homesOf } from "../../repair-helpers.ts";

export const STANDARD_NAMES: Record<string, string> = {
  fs: "readFileSync writeFileSync existsSync readdirSync mkdirSync statSync",
  path: "join resolve basename dirname extname",
  util: "promisify inspect format",
  events: "EventEmitter",
  crypto: "createHash randomUUID randomBytes",
  child_process: "execSync spawn spawnSync execFile",
  os: "tmpdir homedir",
  url: "fileURLToPath pathToFileURL",
  ...Object.fromEntries("assert http https readline stream zlib querystring".split(" ").map((module) => [module, ""])),
};

/** From a file that defines the name or is called by it, or from Node. */
export function importsFor({ source, subject }: CrashSite, files: readonly [string, string][]): string[] {
  const name = escapeRegExp(subject);
  const defines = new RegExp(`^(export )?(async )?(class|function|const) ${name}\\b(?! = require)|^${name} =`, "m");
  const isModule = /^(import|export)\b/m.test(source.text) || /\.(mjs|m?ts|tsx)$/.test(source.path);
  const quote = /(require\(|from )'/.test(source.text) ? "'" : '"';
  const from = (module: string, binding = `{ ${subject} }`): string =>
    isModule
      ? `import ${binding} from ${quote}${module}${quote}`
      : `const ${binding} = require(${quote}${module}${quote})`;
  const own = files.flatMap(([path, text]) => {
    const route = relative(dirname(source.path), path).replace(/^(?!\.)/, "./");
    if (defines.test(text)) return from(route);
    return route === `./${subject}${extname(path)}` ? from(route, subject) : [];
  });
  const whole = Object.hasOwn(STANDARD_NAMES, subject) ? [from(`node:${subject}`, subject)] : [];
  return [...own, ...whole, ...homesOf(subject, STANDARD_NAMES).map((module) => from(`node:${module}`))];
}
