import { dirname } from "node:path";
import { groupBy } from "../../core/group-by.ts";
import { isWithin } from "../../core/paths.ts";
import { SERVER_NAMES, SERVICE_KINDS, type ServiceKind, USUAL_PORTS } from "../../core/service.ts";
import { type TestResult, type TestRun, testsWith } from "../../core/test-run.ts";
import { variablesOf } from "../../workspace/services/recipes.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { isAutoloaded } from "../facts.ts";
import { addServices, unprovided } from "./advice.ts";
import { declaredServices } from "./declared.ts";
import { serviceFor } from "./proposal.ts";
import { SIGNS } from "./signs.ts";

/** Tests that were skipped, as it seems, for want of one server. */
type SkippedForService = { tests: TestResult[]; cause: string; nextStep: string };

/** How far from the word "skip" its reason may stand. */
const NEAR = 300;

/** Runners do not all say why they skip, so this reads the code around each skip in a test's file and its set-up. */
export async function skippedForService(workspace: Workspace, run: TestRun): Promise<SkippedForService[]> {
  const { snapshot, services, exceptions } = workspace;
  const skipped = [...groupBy(testsWith("skipped", run), ({ file }) => file ?? "")].filter(([file]) => file);
  if (skipped.length === 0) return [];
  const declared = await declaredServices(snapshot);
  const setUpFiles = [...snapshot.files].filter(isAutoloaded);
  const reasonsIn = (file: string): string => {
    const above = setUpFiles.filter((path) => dirname(path) === "." || isWithin(dirname(path), file));
    return [file, ...above].flatMap((path) => aroundSkips(snapshot.text(path) ?? "")).join("\n");
  };
  const reasons = skipped.map(([file, tests]) => ({ tests, text: reasonsIn(file) }));
  const isThere = (kind: ServiceKind, port: number): boolean =>
    exceptions.ports.includes(port) || services.list.some((own) => own.kind === kind || own.port === port);

  return SERVICE_KINDS.flatMap((kind) => {
    const model = unprovided(declared, services.list).find((each) => each.kind === kind);
    const port = model?.port ?? USUAL_PORTS[kind];
    if (isThere(kind, port)) return [];
    const wanted = model ? serviceFor(model) : { kind, port };
    const names = model ? Object.keys(variablesOf([wanted])) : [];
    const isAboutIt = (text: string): boolean =>
      SIGNS[kind].mention.test(text) || names.some((name) => text.includes(name));
    const tests = reasons.filter(({ text }) => isAboutIt(text)).flatMap((each) => each.tests);
    if (tests.length === 0) return [];
    const cause = `skipped, it seems for want of a ${SERVER_NAMES[kind]} server.`;
    return { tests, cause, nextStep: addServices(wanted, model, declared, services.list) };
  });
}

function aroundSkips(code: string): string[] {
  return [...code.matchAll(/skip/gi)].map(({ index }) => code.slice(Math.max(0, index - NEAR), index + NEAR));
}
