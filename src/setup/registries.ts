import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { tryOr } from "../core/errors.ts";
import type { Patch } from "../core/patch.ts";
import { unique } from "../core/text.ts";
import type { SetupFacts } from "../languages/facts/setup.ts";
import type { Environment } from "../languages/facts/toolchain.ts";
import type { WorkspaceBase } from "../workspace/base.ts";
import { readProjectEnv } from "../workspace/env-files.ts";
import { readState } from "../workspace/files.ts";
import { credentialsIn } from "./credentials.ts";

/** What an installer may use: the user's registries, also those that the project's files name, or also the credentials. */
export type RegistryGrant = "users-registries" | "all-registries" | "credentials";

/** What an installer is given, and no other command. */
export type RegistryAccess = {
  variables: Environment;
  /** The user's files, which it sees at their own paths. */
  files: { path: string; inStore?: string }[];
  /** Settings in the project that are not committed, and so are in no other copy. */
  personalFiles: Patch;
  /** Certificates, and folders of packages. */
  paths: string[];
  /** These may be reached even on this machine or its network. */
  registries: URL[];
  /** What must not be left in anything that it makes or prints. */
  credentials: string[];
  /** If not, it is given none of those, nor anything that settings open to other commands. */
  withCredentials: boolean;
};

const CERTIFICATES = ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO"];
const SYSTEM_CERTIFICATES = ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"];
const REFERENCE = /\$\{(?:env\.)?(\w+)[^}]*\}/g;
/** A project's file may name any variable, and send it anywhere. It gets those that are meant for registries. */
const FOR_A_REGISTRY = /NPM|NODE_AUTH|PYPI|PIP_|INDEX|REGISTRY|PACKAGES?_|ARTIFACT|JFROG|NEXUS|CLOUDSMITH|FURY/i;
const PATH_SETTING = /(?<=(?:ca_?file|cert\w*|cainfo|ca_bundle|find[-_]links) *= *"?|file:\/\/)\/[^\s"]+/gi;
const ADDRESS = /https?:\/\/[^\s"'<>,|]+/g;

/** The variables and files with which the user has set up a language's registries. */
export function userSettingsOf(
  { registries }: SetupFacts,
  env: NodeJS.ProcessEnv,
): Pick<RegistryAccess, "variables" | "files"> & { text: string } {
  const variables = pick(env, (name) => registries.variables.test(name));
  const files = registries.userFiles(env, env.HOME || homedir()).filter(({ path }) => existsSync(path));
  return { variables, files, text: [...asLines(variables), ...files.map(({ path }) => textAt(path))].join("\n") };
}

/** Where credentials are not granted, a variable or file that holds one is left out whole. */
export function registryAccess(
  workspace: WorkspaceBase,
  languages: readonly SetupFacts[],
  env: NodeJS.ProcessEnv,
  grant: RegistryGrant,
): RegistryAccess {
  const withCredentials = grant === "credentials";
  const { project, snapshot, inventory, isDenied } = workspace;
  const isSettings = (path: string): boolean =>
    grant !== "users-registries" && languages.some(({ registries }) => registries.projectFiles?.test(path));
  const personal = inventory.secrets.filter((path) => isSettings(path) && !isDenied?.(path));
  const projectText = [
    ...[...snapshot.files].filter(isSettings).map((path) => snapshot.text(path)),
    ...personal.map((path) => textAt(join(project.root, path))),
  ].join("\n");

  const own = languages.map((facts) => userSettingsOf(facts, env));
  const userText = own.map(({ text }) => text).join("\n");
  const referred = [...namesIn(userText), ...namesIn(projectText).filter((name) => FOR_A_REGISTRY.test(name))];
  const known = { ...readProjectEnv(project), ...env };
  const variables: Environment = Object.assign(
    pick(known, (name) => referred.includes(name)),
    ...own.map((settings) => settings.variables),
  );
  const netrc = env.NETRC ?? join(env.HOME || homedir(), ".netrc");
  const files = [...own.flatMap((settings) => settings.files), ...(existsSync(netrc) ? [{ path: netrc }] : [])];

  const secretsAt = (path: string): string[] => credentialsIn(textAt(path));
  const texts = `${userText}\n${projectText}`;
  const filled = texts.replace(REFERENCE, (whole, name: string) => variables[name] ?? whole);
  // A variable is a secret by its name, or by the setting in which it stands.
  const secretsOf = (name: string): string[] => {
    const uses = texts.split("\n").filter((line) => namesIn(line).includes(name));
    const lines = uses.map((line) =>
      line.replace(REFERENCE, (whole, each) => (each === name ? `${variables[name]}` : whole)),
    );
    return credentialsIn([`${name}=${variables[name]}`, ...lines].join("\n"));
  };
  const credentials = unique([
    ...[...files.map(({ path }) => path), ...personal.map((path) => join(project.root, path))].flatMap(secretsAt),
    ...Object.keys(variables).flatMap(secretsOf),
  ]);
  const isGiven = (secrets: readonly string[]): boolean => withCredentials || secrets.length === 0;
  const given = { ...certificates(env), ...pick(variables, (name) => isGiven(secretsOf(name))) };
  return {
    variables: { ...given, ...(withCredentials && env.NETRC && { NETRC: env.NETRC }) },
    files: files.filter(({ path }) => isGiven(secretsAt(path))),
    personalFiles: personal
      .filter((path) => isGiven(secretsAt(join(project.root, path))))
      .map((path) => ({ path, before: null, after: readState(join(project.root, path)) })),
    paths: pathsNamedBy(given, userText).filter((path) => !files.some((file) => file.path === path)),
    registries: registriesIn(languages, filled, variables),
    credentials,
    withCredentials,
  };
}

function registriesIn(languages: readonly SetupFacts[], text: string, variables: Environment): URL[] {
  const settings = languages.flatMap(({ registries: { setting, hosts, variables: names } }) => [
    ...(text.match(setting) ?? []),
    ...Object.values(pick(variables, (name) => names.test(name))),
    ...hosts.map((host) => `https://${host}`),
  ]);
  const addresses = unique(settings.flatMap((setting) => setting.match(ADDRESS) ?? []));
  return addresses.filter((address) => URL.canParse(address)).map((address) => new URL(address));
}

/** Tools that bring authorities of their own are also to trust those of this machine. */
function certificates(env: NodeJS.ProcessEnv): Environment {
  const bundle = env.SSL_CERT_FILE ?? SYSTEM_CERTIFICATES.find(existsSync);
  const defaults = Object.fromEntries(CERTIFICATES.map((name) => [name, env[name] ?? bundle]));
  return pick({ ...defaults, SSL_CERT_DIR: env.SSL_CERT_DIR }, () => true);
}

function pathsNamedBy(variables: Environment, text: string): string[] {
  const paths = `${asLines(variables).join("\n")}\n${text}`.match(PATH_SETTING) ?? [];
  return unique(paths.flatMap((path) => path.split(delimiter))).filter((path) => isAbsolute(path) && existsSync(path));
}

function namesIn(text: string): string[] {
  return [...text.matchAll(REFERENCE)].map(([, name = ""]) => name);
}

function pick(env: Readonly<NodeJS.ProcessEnv>, isWanted: (name: string) => boolean): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value && isWanted(name) ? [[name, value]] : [])),
  );
}

function asLines(variables: Environment): string[] {
  return Object.entries(variables).map(([name, value]) => `${name}=${value}`);
}

function textAt(path: string): string {
  return tryOr("", () => readFileSync(path, "utf8"));
}
