import { realpathSync, statSync } from "node:fs";
import { tryOr } from "../core/errors.ts";

/** Each names a file with which its holder can sign in to a cloud. It may lie anywhere, under any name. */
const VARIABLES = [
  "GOOGLE_APPLICATION_CREDENTIALS",
  "AZURE_FEDERATED_TOKEN_FILE",
  "AWS_SHARED_CREDENTIALS_FILE",
  "AWS_WEB_IDENTITY_TOKEN_FILE",
  "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE",
];

/** The real paths of the credential files that the environment names, but for those of the `passed` variables. */
export function credentialFiles(environment: NodeJS.ProcessEnv, passed: readonly string[] = []): string[] {
  return VARIABLES.filter((name) => !passed.includes(name)).flatMap((name) => {
    const path = environment[name]?.trim();
    return path ? tryOr([], () => (statSync(path).isFile() ? [realpathSync(path)] : [])) : [];
  });
}
