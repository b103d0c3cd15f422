import type { Hover, Location, LocationLink } from "vscode-languageserver-protocol";
import type { Problem } from "../../languages/facts/tools.ts";
import type { Place, Spot } from "../place.ts";
import type { Sources } from "../sources.ts";
import type { LanguageClient } from "./client.ts";

const WARNING = 2;

/** Errors and warnings. Hints are a matter of taste. */
export async function problemsIn(client: LanguageClient, sources: Sources, file: string): Promise<Problem[]> {
  await client.show(sources, file);
  if (!sources.has(file)) return [];
  return (await client.diagnostics(file))
    .filter(({ severity = WARNING }) => severity <= WARNING)
    .map(({ range, code, source, message }) => ({
      file,
      line: range.start.line + 1,
      rule: `${code ?? source ?? "error"}`,
      message: typeof message === "string" ? message : message.value,
    }));
}

export async function placesOf(
  client: LanguageClient,
  sources: Sources,
  spot: Spot,
  what: "definition" | "references",
): Promise<Place[]> {
  const found = await askAt<Location | (Location | LocationLink)[] | null>(client, sources, spot, what);
  return [found ?? []].flat().map((it) => {
    const [uri, { start }] = "uri" in it ? [it.uri, it.range] : [it.targetUri, it.targetSelectionRange];
    return { file: client.pathOf(uri), line: start.line + 1 };
  });
}

export async function hoverAt(client: LanguageClient, sources: Sources, spot: Spot): Promise<string> {
  const hover = await askAt<Hover | null>(client, sources, spot, "hover");
  const pieces = [hover?.contents ?? []].flat().map((piece) => (typeof piece === "string" ? piece : piece.value));
  return pieces.join("\n").trim();
}

async function askAt<Result>(client: LanguageClient, sources: Sources, spot: Spot, what: string): Promise<Result> {
  await client.show(sources, spot.file);
  return client.ask(`textDocument/${what}`, {
    textDocument: { uri: client.uriOf(spot.file) },
    position: { line: spot.line - 1, character: spot.column },
    ...(what === "references" && { context: { includeDeclaration: true } }),
  });
}
