import type { Command } from "../../core/command.ts";
import { loadRunSetup, withContext } from "../../run/context.ts";
import type { Host } from "../../run/host.ts";
import type { Settings } from "../../run/settings/schema.ts";
import type { Copy } from "../../workspace/copy.ts";
import { digestOf } from "../job.ts";
import type { Clone } from "./clone.ts";

/** Where packages come from. A value with a password in it is left out. */
const MIRRORS =
  /^(npm_config_(registry|cafile)|PIP_(INDEX_URL|TRUSTED_HOST|CERT)|UV_(DEFAULT_INDEX|INDEX_URL)|GO(PROXY|SUMDB)|(HTTPS?|NO)_PROXY|SSL_CERT_FILE|NODE_EXTRA_CA_CERTS)$/i;

/** Lends a copy for `command`, with the network and none of the variables or paths that are open to other commands. */
export async function withOnlineCopy(
  clone: Clone,
  { command, settings: { sandbox, image, denyPath } }: { command: Command; settings: Settings },
  host: Host,
  use: (copy: Copy, mirrors: Record<string, string>) => Promise<void>,
): Promise<void> {
  const setup = await loadRunSetup({ folder: clone.root, ignoreProjectSettings: true }, host);
  const mirrors = Object.entries(host.env).flatMap(([name, value]) =>
    MIRRORS.test(name) && !value?.includes("@") ? [[name, value]] : [],
  );
  await withContext(
    { ...setup, settings: { sandbox, image, denyPath, allowNetwork: true } },
    { id: `setup-${digestOf(clone.root)}`, host, command },
    ({ workspace }) => use(workspace.newCopy(), Object.fromEntries(mirrors)),
  );
}
