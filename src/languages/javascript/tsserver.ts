import type { Diagnostic } from "vscode-languageserver-protocol";
import type { SendRequest } from "../facts/tools.ts";

type Response = { body: { start: { line: number }; text: string; code: number }[] };

/** typescript-language-server passes these requests on to the compiler, which answers for the text as it is now. */
export async function tsserverDiagnostics(ask: SendRequest, uri: string): Promise<Diagnostic[]> {
  const responses = await Promise.all(
    ["syntacticDiagnosticsSync", "semanticDiagnosticsSync"].map((request) =>
      ask<Response>("workspace/executeCommand", {
        command: "typescript.tsserverRequest",
        arguments: [request, { file: uri }],
      }),
    ),
  );
  return responses
    .flatMap(({ body }) => body)
    .map(({ start, text, code }) => {
      const position = { line: start.line - 1, character: 0 };
      return { range: { start: position, end: position }, message: text, code: `TS${code}` };
    });
}
