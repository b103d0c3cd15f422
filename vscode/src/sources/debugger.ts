import { relative, resolve } from "node:path";
import { type DebugSession, type Disposable, debug } from "vscode";
import { quoteWord } from "../../../src/core/command.ts";
import { askForCommand, type Bug, folderFor, withVariables } from "../bug.ts";
import type { Status } from "../status.ts";

/** The parts of the Debug Adapter Protocol, and of a launch configuration, that are read here. */
type Message = {
  command?: string;
  event?: string;
  body?: { reason?: string; threadId?: number; exitCode?: number; output?: string };
};
type ExceptionInfo = { exceptionId: string; description?: string; details?: { stackTrace?: string } };
type Frame = { name: string; line: number; column: number; source?: { path?: string } };
type Launch = {
  type: string;
  program?: string;
  module?: string;
  args?: string[] | string;
  cwd?: string;
  env?: Record<string, string | null>;
  python?: string | string[];
  runtimeExecutable?: string;
  runtimeArgs?: string[];
};

const MAX_FRAMES = 30;

/** Offers a fix whenever a debugger of any language stops on an exception, or sees its program fail. */
export function watchDebuggers(status: Status): Disposable {
  /** Launches whose exit says nothing new: they stopped on an exception, or the user ended them. */
  const accountedFor = new WeakSet<DebugSession>();
  function offer(session: DebugSession, title: string, issue?: string): void {
    status.offerFix({ kind: "exception", title, describe: () => describe(launchOf(session), title, issue) });
  }

  return debug.registerDebugAdapterTrackerFactory("*", {
    createDebugAdapterTracker: (session) => ({
      onWillReceiveMessage({ command }: Message) {
        if (command === "terminate" || command === "disconnect") accountedFor.add(session);
      },
      async onDidSendMessage(message: Message) {
        if (message.event === "stopped" && message.body?.reason === "exception") {
          accountedFor.add(launchOf(session));
          const { title, issue } = await readException(session, message.body.threadId);
          offer(session, title, issue);
        } else if (isFailedExit(message) && !accountedFor.has(session)) offer(session, launchOf(session).name);
      },
    }),
  });
}

/** Node's debugger sends no `exited` event, only a line for the console. */
function isFailedExit({ event, body }: Message): boolean {
  if (event === "exited") return Boolean(body?.exitCode);
  return event === "output" && /^Process exited with code [1-9]/.test(body?.output ?? "");
}

/** Each process and worker may have a session of its own, under the one that the user started. */
function launchOf(session: DebugSession): DebugSession {
  return session.parentSession ? launchOf(session.parentSession) : session;
}

/** Read at once, since the session may have ended before the user asks for a fix. Adapters need not answer either request. */
async function readException(session: DebugSession, threadId?: number): Promise<{ title: string; issue: string }> {
  const ask = async <Answer>(request: string, more = {}): Promise<Answer | undefined> =>
    session.customRequest(request, { threadId, ...more }).then(undefined, () => undefined);
  const [info, stack] = await Promise.all([
    ask<ExceptionInfo>("exceptionInfo"),
    ask<{ stackFrames: Frame[] }>("stackTrace", { levels: MAX_FRAMES }),
  ]);
  const title = [info?.exceptionId, info?.description].filter(Boolean).join(": ") || "an exception";
  const frames = (stack?.stackFrames ?? []).flatMap(({ name, source, line, column }) =>
    source?.path ? `    at ${name} (${source.path}:${line}:${column})` : [],
  );
  return { title, issue: `${title}\n${info?.details?.stackTrace || frames.join("\n")}` };
}

async function describe(session: DebugSession, title: string, issue?: string): Promise<Bug | undefined> {
  const launch = session.configuration as Launch;
  const cwd = launch.cwd || (await folderFor(session.workspaceFolder?.uri));
  if (cwd === undefined) return undefined;
  const line = commandOf({ ...launch, program: launch.program && relative(cwd, resolve(cwd, launch.program)) });
  const command = line && withVariables(launch.env ?? {}, line);
  return command || issue ? { title, cwd, order: { issue, command } } : askForCommand(cwd);
}

/** The same run without the debugger, for the kinds of configuration whose fields are known. */
function commandOf({
  type,
  program,
  module,
  args = [],
  python,
  runtimeExecutable,
  runtimeArgs = [],
}: Launch): string | undefined {
  const line = (start: string[]): string =>
    [...start.map(quoteWord), ...(typeof args === "string" ? [args] : args.map(quoteWord))].join(" ");
  const target = module ? ["-m", module] : program ? [program] : [];
  if (/^(debugpy|python)$/.test(type) && target.length > 0) return line([...[python ?? "python3"].flat(), ...target]);
  if (/^(pwa-)?node$/.test(type) && target.length + runtimeArgs.length > 0)
    return line([runtimeExecutable ?? "node", ...runtimeArgs, ...target]);
  return undefined;
}
