import { randomUUID } from "node:crypto";
import { isAbsolute } from "node:path";
import { Readable, Writable } from "node:stream";
import type { ClientCapabilities } from "@agentclientprotocol/sdk";
import { untilAborted } from "../../core/async.ts";
import { type StdioOptions, takeStdio } from "../stdio.ts";
import { Editor } from "./editor.ts";
import { SLASH_COMMANDS } from "./prompt.ts";
import { agent, ndJsonStream, PROTOCOL_VERSION, RequestError } from "./sdk.lazy.ts";
import { AcpSession } from "./session.ts";

/** Serves one editor, until it leaves and its runs have stopped. */
export async function serveAcp(options: StdioOptions): Promise<void> {
  const signal = takeStdio(options);
  const sessions = new Map<string, AcpSession>();
  let capabilities: ClientCapabilities = {};

  const connection = agent({ name: "darn" })
    .onRequest("initialize", ({ params }) => {
      capabilities = params.clientCapabilities ?? {};
      return {
        protocolVersion: PROTOCOL_VERSION,
        agentInfo: { name: "darn", version: options.version },
        agentCapabilities: { promptCapabilities: { embeddedContext: true } },
        authMethods: [],
      };
    })
    .onRequest("session/new", ({ params: { cwd }, client }) => {
      if (!isAbsolute(cwd)) throw RequestError.invalidParams(undefined, "cwd must be an absolute path.");
      const sessionId = randomUUID();
      const editor = new Editor(client, sessionId, capabilities);
      sessions.set(sessionId, new AcpSession({ ...options, signal }, cwd, editor));
      // An editor drops updates for a session whose id it has not been told yet.
      setImmediate(() =>
        editor.update({ sessionUpdate: "available_commands_update", availableCommands: SLASH_COMMANDS }),
      );
      return { sessionId };
    })
    .onRequest("session/prompt", ({ params, signal }) => {
      const session = sessions.get(params.sessionId);
      if (!session) throw RequestError.invalidParams(undefined, `There is no session ${params.sessionId}.`);
      return session.prompt(params, signal);
    })
    .onNotification("session/cancel", ({ params }) => sessions.get(params.sessionId)?.cancel())
    .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));

  await untilAborted(AbortSignal.any([signal, connection.signal]));
  await Promise.all([...sessions.values()].map((session) => session.cancel()));
  connection.close();
  process.stdin.destroy();
}
