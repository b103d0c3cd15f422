import { basename } from "node:path";
import ignore from "ignore";
import { MASK } from "../core/secrets/index.ts";

const BACKUP = /^#|(?:[~#]| copy|\.(?:bak|backup|old|orig|save|copy|sw[op]|\d+))+(?=$)| copy(?=\.)/gi;
const ENV_FILE =
  /^\.+env(?:[._\d-].*|rc(?:\..+)?)?$|\.env$|\.env\.(?:local|prod\w*|dev\w*|staging)$|^\.(?:flaskenv|dev\.vars)$|^env\.(?:local|prod|production|dev|staging)$/i;
const EXAMPLE = /(?:^|[._-])(?:example|sample|template|tmpl|dist|defaults|schema)(?:\.|$)/i;

const STAGE = "(?:[._-](?:prod|production|live|dev|development|staging|test|local|private|\\d+))*";
const SUBJECT =
  "(?:secrets?|credentials?|creds|passwords?|(?:api|access|private)[-_]?keys?|service[-_]?account(?:[-_]?key)?)";
const DATA = "(?:json5?|ya?ml|toml|ini|txt|csv|tsv|properties|xml|conf|config|cfg|plist|xcconfig|edn)";
const CODE = "(?:py|[cm]?[jt]s|rb|php|sh|go|rs|java|kt|exs|h|swift|lua|r|ps1)";

const CREDENTIAL_FOLDER = /^(?:\.(?:aws|ssh|gnupg|kube|azure|envs|secrets?|credentials)|secrets?|credentials)$/i;
const CREDENTIAL_FILE = new RegExp(
  [
    /^[._](?:pypirc|netrc|git-credentials|pgpass|htpasswd|my\.cnf|s3cfg|boto|dockercfg|(?:vault[-_])?(?:token|pass\w*))$/
      .source,
    /^(?:id_(?:rsa|dsa|ecdsa|ed25519)|deploy[-_]key)[\w-]*$|^kubeconfig(?:\.ya?ml)?$|^service[-_]account$/.source,
    /^(?:token\.(?:json|txt|pickle)|auth\.json|local\.settings\.json|key(?:store)?\.properties)$/.source,
    /^client_secret.*\.json$|-adminsdk-.*\.json$/.source,
    /\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|ovpn|secrets?|tfvars(?:\.json)?|tfstate)$/.source,
    `(?:^|[._-])${SUBJECT}${STAGE}\\.${DATA}${STAGE}$`,
    `^(?:secrets?|credentials)\\.[\\w.-]+\\.${DATA}$`,
  ].join("|"),
  "i",
);
/** A team commits these for their ordinary settings. One that a person keeps to themselves is there for its token. */
const PERSONAL_SETTINGS = /^\.(?:npmrc|docker)$/;
const SECRET_MODULE = new RegExp(`^(?!test)(?:.*[._-])?${SUBJECT}${STAGE}\\.${CODE}$`, "i");
const DEFINES_BEHAVIOUR =
  /\b(?:def|function|func|fn|fun|return|if|for|import|require|interface|type)\b|=> ?[{(\w]|\) ?\{/;
const CODE_OR_PROSE = new RegExp(`\\.(?:${CODE}|[jt]sx|c|cpp|cs|md|rst|html|css|tf)$`, "i");

function nameOf(path: string): string {
  return basename(path).replace(BACKUP, "");
}

export function isExample(path: string): boolean {
  return EXAMPLE.test(nameOf(path));
}

export function isEnvFile(path: string): boolean {
  return ENV_FILE.test(nameOf(path)) && !isExample(path);
}

/** Whether a file or folder is kept out of every copy. What is committed may be a fixture, but a `.env` never is. */
export function isSecret(path: string, isCommitted: boolean): boolean {
  if (isEnvFile(path)) return !(isCommitted && /\.test(ing)?$/.test(path));
  const name = nameOf(path);
  return !isCommitted && (CREDENTIAL_FOLDER.test(name) || PERSONAL_SETTINGS.test(name) || isCredentialFile(path));
}

function isCredentialFile(path: string): boolean {
  return CREDENTIAL_FILE.test(nameOf(path)) && !isExample(path);
}

/**
 * Whether a file is one that no model may read, committed or not. A module such as `secrets.py` is one only if it holds
 * nothing but values, since otherwise the bug may be in it. `read` gives null for a file that is gone.
 */
export function holdsSecrets(path: string, read: (path: string) => string | null): boolean {
  if (isEnvFile(path) || isCredentialFile(path) || path.endsWith(".docker/config.json")) return true;
  if (isExample(path)) return false;
  if (SECRET_MODULE.test(nameOf(path))) return holdsOnlyValues(read(path));
  return (
    !CODE_OR_PROSE.test(path) &&
    path
      .split("/")
      .slice(0, -1)
      .some((name) => CREDENTIAL_FOLDER.test(name))
  );
}

function holdsOnlyValues(source: string | null): boolean {
  return (
    source === null || (/["'`]|\w=/.test(source) && !DEFINES_BEHAVIOUR.test(source.replace(STRING_OR_COMMENT, "")))
  );
}

const STRING_OR_COMMENT =
  /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`|(?:#|\/\/).*|\/\*[\s\S]*?\*\//g;
const QUOTES_ITS_VALUES = /\.(?:json|py|[cm]?[jt]s|rb|php|go|rs|java|kt|exs|swift|lua)$/i;
const HAS_KEYS = /\.(?:ya?ml|toml|ini|properties|cfg|tfvars|sh|env\.\w+)$/i;
const KEY = /^[ \t]*(?:\[[\w. -]+\]$|(?:export )?[\w.-]{1,39}(?::(?= |$)| ?=))/;

/** A secret file without its values. It keeps its keys where that is safe, so that a program can still load it. */
export function withoutValues(path: string, text: string): string {
  if (QUOTES_ITS_VALUES.test(path)) {
    return text.replace(STRING_OR_COMMENT, (part, at: number) => {
      if (/^[#/]/.test(part)) return "";
      return /^ ?(?::|=>)/.test(text.slice(at + part.length, at + part.length + 3)) ? part : `"${MASK}"`;
    });
  }
  const keys = (HAS_KEYS.test(path) ? text.split(/\r?\n/) : []).flatMap((line) => {
    const key = KEY.exec(line)?.[0];
    if (key === undefined || (key === line && line.endsWith("="))) return [];
    return key === line ? `${line}\n` : `${key}${/:$| =$/.test(key) ? " " : ""}"${MASK}"\n`;
  });
  return `# ${MASK}\n${keys.join("")}`;
}

/** Whether `deny-path` covers a file or folder. Its patterns are those of a `.gitignore` at the project's root. */
export type IsDenied = (path: string, isFolder?: boolean) => boolean;

export function denialOf(patterns: readonly string[]): IsDenied | null {
  if (patterns.length === 0) return null;
  // No pattern may take back another, which may be the user's own.
  const literal = patterns.map((pattern) => pattern.replace(/^\.\//, "/").replace(/^[!#]/, "\\$&"));
  const matcher = ignore({ allowRelativePaths: true }).add(literal);
  return (path, isFolder = false) => path !== "" && matcher.ignores(isFolder ? `${path}/` : path);
}
