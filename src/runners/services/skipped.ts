import { dirname } from "node:path";
import { groupBy } from "../../core/group-by.ts";
import { isWithin } from "../../core/paths.ts";
import { SERVER_NAMES, SERVICE_KINDS, type ServiceKind, USUAL_PORTS } from "../../core/service.ts";
import { type TestResult, type TestRun, testsWith } from "../../core/test-run.ts";
import { unique } from "../../core/text.ts";
import { variablesOf } from "../../workspace/services/recipes.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { isAutoloaded } from "../facts.ts";
import { addServices, unprovided } from "./advice.ts";
import { declaredServices } from "./declared.ts";
import { serviceFor } from "./proposal.ts";
import { SIGNS } from "./signs.ts";
import { skipReasons } from "./skip-reasons.ts";

/** Tests that were skipped, as it seems, for want of one server. */
type SkippedForService = { tests: TestResult[]; cause: string; nextStep: string };

export async function skippedForService(workspace: Workspace, run: TestRun): Promise<SkippedForService[]> {
  const { snapshot, services, exceptions } = workspace;
  const skipped = [...groupBy(testsWith("skipped", run), ({ file }) => file ?? "")].filter(([file]) => file);
  if (skipped.length === 0) return [];
  const declared = await declaredServices(snapshot);
  const setUpFiles = [...snapshot.files].filter(isAutoloaded);
  const textOf = (path: string): string => snapshot.text(path) ?? "";
  const reasons = skipped.flatMap(([file, tests]) => {
    const names = unique(run.tests.filter((test) => test.file === file).map(({ name }) => name));
    const above = setUpFiles.filter((path) => dirname(path) === "." || isWithin(dirname(path), file));
    const reasonFor = skipReasons(textOf(file), names, above.map(textOf));
    return tests.map((test) => ({ test, text: reasonFor(test.name) }));
  });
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
    const tests = reasons.filter(({ text }) => isAboutIt(text)).map(({ test }) => test);
    if (tests.length === 0) return [];
    const cause = `skipped, it seems for want of a ${SERVER_NAMES[kind]} server.`;
    return { tests, cause, nextStep: addServices(wanted, model, declared, services.list) };
  });
}
