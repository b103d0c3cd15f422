import { once } from "node:events";
import { Readable, Writable } from "node:stream";
import { client, ndJsonStream, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";
import type { Emit } from "../../src/core/events.ts";
import { lastLines } from "../../src/core/text.ts";
import { EVENT_METHOD, type EventNotice, type Finished, type FixOutcome } from "../../src/editor/acp/extension.ts";
import type { Bug } from "./bug.ts";
import { modelFlags, startDarn } from "./program.ts";

export type Watcher = {
  keys: Record<string, string>;
  signal: AbortSignal;
  emit: Emit;
  confirm(question: string): Promise<boolean>;
  /** Hears darn's standard error. */
  complain(text: string): void;
};

/** Gives one bug to a `darn acp` of its own. Null if it was cancelled. */
export async function run({ cwd, order }: Bug, watcher: Watcher): Promise<Finished | null> {
  const child = await startDarn(["acp", ...modelFlags()], cwd, watcher.keys);
  const closed = once(child, "close");
  let complaint = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    complaint = lastLines(complaint + text, 3);
    watcher.complain(text);
  });

  const connection = client({ name: "darn-vscode" })
    .onNotification(
      EVENT_METHOD,
      (params) => params as EventNotice,
      ({ params }) => watcher.emit(params.event),
    )
    .onNotification("session/update", () => {})
    .onRequest("session/request_permission", async ({ params }) => {
      const { question } = params.toolCall.rawInput as { question: string };
      return { outcome: { outcome: "selected", optionId: (await watcher.confirm(question)) ? "allow" : "reject" } };
    })
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));

  async function converse(): Promise<FixOutcome | undefined> {
    const { agent } = connection;
    await agent.request("initialize", { protocolVersion: PROTOCOL_VERSION });
    const { sessionId } = await agent.request("session/new", { cwd, mcpServers: [] });
    if (watcher.signal.aborted) return undefined;
    const response = agent.request("session/prompt", { sessionId, prompt: [], _meta: { darn: order } });
    watcher.signal.addEventListener("abort", () => agent.notify("session/cancel", { sessionId }).catch(() => {}));
    return (await response)._meta?.darn as FixOutcome | undefined;
  }

  // darn ends with its input, once all that it started has stopped.
  const outcome = await converse().catch(() => undefined);
  child.stdin.end();
  await closed;
  connection.close();
  if (outcome && "error" in outcome) throw new Error(outcome.error);
  if (outcome || watcher.signal.aborted) return outcome ?? null;
  throw new Error(`darn ended without a result. ${complaint}`);
}
