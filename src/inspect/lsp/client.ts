import { EventEmitter, once } from "node:events";
import { extname, join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import {
  type ClientCapabilities,
  type ConfigurationParams,
  createProtocolConnection,
  type Diagnostic,
  FileChangeType,
  type FullDocumentDiagnosticReport,
  type InitializeResult,
  type ProtocolConnection,
  type PublishDiagnosticsParams,
  type RegistrationParams,
} from "vscode-languageserver-protocol/node";
import { type Patch, sameState } from "../../core/patch.ts";
import { isWithin } from "../../core/paths.ts";
import { unique } from "../../core/text.ts";
import type { LanguageServer, SendRequest } from "../../languages/facts/tools.ts";
import type { Conversation, Copy } from "../../workspace/copy.ts";
import { findTool, seenFrom } from "../find-tool.ts";
import type { Sources } from "../sources.ts";

const LIFETIME_SECONDS = 24 * 3600;
const PULL = "textDocument/diagnostic";

const CAPABILITIES: ClientCapabilities = {
  workspace: { configuration: true, didChangeWatchedFiles: { dynamicRegistration: true } },
  textDocument: {
    publishDiagnostics: { versionSupport: true },
    diagnostic: { dynamicRegistration: true },
    hover: { contentFormat: ["plaintext", "markdown"] },
  },
};

type OpenDocument = { version: number; text: string; pushed: Diagnostic[] | null };

/** One language server, running in the sandbox on one copy. Paths are relative to the project's root. */
export class LanguageClient {
  private readonly conversation: Conversation;
  private readonly connection: ProtocolConnection;
  private readonly documents = new Map<string, OpenDocument>();
  private readonly updates = new EventEmitter();
  private readonly gone = new AbortController();
  private canPull = false;
  private known: Patch = [];

  constructor(
    private readonly copy: Copy,
    private readonly kind: LanguageServer,
    program: string,
  ) {
    this.conversation = copy.converse([seenFrom(copy, program), ...kind.args], { timeoutSeconds: LIFETIME_SECONDS });
    this.connection = createProtocolConnection(this.conversation.output, this.conversation.input);
    const hangUp = (): void => {
      this.gone.abort();
      this.connection.dispose();
    };
    this.conversation.ended.then(hangUp, hangUp);
    this.listen();
  }

  readonly ask: SendRequest = async (method, params) => this.connection.sendRequest(method, params);

  get hasEnded(): boolean {
    return this.gone.signal.aborted;
  }

  async initialize(): Promise<void> {
    const rootUri = this.uriOf(".");
    const { capabilities } = await this.ask<InitializeResult>("initialize", {
      // A server watches this process to outlive it no longer, but from the sandbox it cannot be seen.
      processId: null,
      rootUri,
      workspaceFolders: [{ uri: rootUri, name: "project" }],
      capabilities: CAPABILITIES,
      initializationOptions: this.kind.initializationOptions,
    });
    this.canPull ||= Boolean(capabilities.diagnosticProvider);
    await this.connection.sendNotification("initialized", {});
  }

  /** Makes the server see the project as `sources` has it, with `path` open. */
  async show(sources: Sources, path: string): Promise<void> {
    const changes = changesBetween(this.known, sources.patch).map(({ path, type }) => ({
      uri: this.uriOf(path),
      type,
    }));
    this.known = sources.patch;
    if (changes.length > 0) await this.connection.sendNotification("workspace/didChangeWatchedFiles", { changes });
    for (const open of unique([...this.documents.keys(), path])) {
      await this.setText(open, sources.text(open), open === path && changes.length > 0);
    }
  }

  /** For the text last shown. Silence is not "clean", so this waits for as long as the server lives. */
  async diagnostics(path: string): Promise<Diagnostic[]> {
    const uri = this.uriOf(path);
    if (this.kind.diagnostics) return this.kind.diagnostics(this.ask, uri);
    for (;;) {
      if (this.canPull) return (await this.ask<FullDocumentDiagnosticReport>(PULL, { textDocument: { uri } })).items;
      const pushed = this.documents.get(path)?.pushed;
      if (pushed) return pushed;
      await once(this.updates, "update", { signal: this.gone.signal });
    }
  }

  uriOf(path: string): string {
    return pathToFileURL(join(this.copy.rootInside, path)).href;
  }

  /** Stays absolute for a file outside the project. */
  pathOf(uri: string): string {
    const path = uri.startsWith("file:///") ? fileURLToPath(uri) : uri;
    return path !== uri && isWithin(this.copy.rootInside, path) ? relative(this.copy.rootInside, path) : path;
  }

  stop(): Promise<void> {
    return this.conversation.stop();
  }

  /** A new version of the same text makes a server push again, which is needed when other files have changed. */
  private async setText(path: string, text: string | null, isStale: boolean): Promise<void> {
    const uri = this.uriOf(path);
    const last = this.documents.get(path);
    if (text === null) {
      if (this.documents.delete(path)) await this.tell("didClose", { textDocument: { uri } });
      return;
    }
    if (last?.text === text && !isStale) return;
    const version = (last?.version ?? 0) + 1;
    this.documents.set(path, { version, text, pushed: null });
    const languageId = this.kind.languages[extname(path)];
    if (last) await this.tell("didChange", { textDocument: { uri, version }, contentChanges: [{ text }] });
    else await this.tell("didOpen", { textDocument: { uri, version, languageId, text } });
  }

  private tell(event: string, params: object): Promise<void> {
    return this.connection.sendNotification(`textDocument/${event}`, params);
  }

  private listen(): void {
    const { connection, copy } = this;
    connection.onNotification("textDocument/publishDiagnostics", (push: PublishDiagnosticsParams) => {
      const document = this.documents.get(this.pathOf(push.uri));
      if (document && (push.version ?? document.version) === document.version) document.pushed = push.diagnostics;
      this.updates.emit("update");
    });
    connection.onRequest("client/registerCapability", ({ registrations }: RegistrationParams) => {
      this.canPull ||= registrations.some(({ method }) => method === PULL);
      this.updates.emit("update");
    });
    connection.onRequest("workspace/configuration", ({ items }: ConfigurationParams) =>
      items.map(({ section }) => this.kind.settings?.((tool) => locate(copy, tool))[section ?? ""] ?? {}),
    );
    for (const method of ["client/unregisterCapability", "workspace/diagnostic/refresh"]) {
      connection.onRequest(method, () => null);
    }
    connection.listen();
  }
}

function locate(copy: Copy, program: string): string | null {
  const { root, cwd } = copy.workspace.project;
  const path = findTool(copy.workspace, program, relative(root, cwd));
  return path && seenFrom(copy, path);
}

function changesBetween(old: Patch, fresh: Patch): { path: string; type: FileChangeType }[] {
  const baseline = new Map([...old, ...fresh].map(({ path, before }) => [path, before]));
  return [...baseline].flatMap(([path, original]) => {
    const [was = null, is = null] = [old, fresh].map((patch) => {
      const change = patch.find((it) => it.path === path);
      return change ? change.after : original;
    });
    if (sameState(was, is)) return [];
    return [{ path, type: was && is ? FileChangeType.Changed : is ? FileChangeType.Created : FileChangeType.Deleted }];
  });
}
