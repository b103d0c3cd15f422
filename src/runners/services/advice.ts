import { portOf, SERVER_NAMES, type Service } from "../../core/service.ts";
import type { DeclaredService } from "./declared.ts";
import { linesFor, serviceFor } from "./proposal.ts";

/** The first declared service of each kind that the settings do not start. */
export function unprovided(declared: readonly DeclaredService[], services: readonly Service[]): DeclaredService[] {
  const missing = declared.filter(
    ({ kind, port }) => !services.some((own) => own.kind === kind || portOf(own) === port),
  );
  return missing.filter(({ kind }, index) => missing.findIndex((other) => other.kind === kind) === index);
}

/** The lines to add for `wanted`, and for whatever else the same CI file starts, which the tests would miss next. */
export function addServices(
  wanted: Service,
  model: DeclaredService | undefined,
  declared: readonly DeclaredService[],
  services: readonly Service[],
): string {
  const beside = declared.filter(({ file, isForCi }) => isForCi && file === model?.file);
  const others = unprovided(beside, [...services, wanted]).map((each) => serviceFor(each));
  const source = model ? `, taken from ${model.file}` : "";
  return `darn starts a new one in the sandbox for each run if you add these lines to darn.toml${source}:\n\n${linesFor([wanted, ...others])}`;
}

/** For `darn doctor`: what the project starts elsewhere, and darn would not. */
export function describeUnprovided(missing: readonly DeclaredService[]): string {
  const named = missing.map(({ file, kind }) => `${file} starts ${SERVER_NAMES[kind]}`).join(", and ");
  return `${named}. If the tests need that, add to darn.toml:\n\n${linesFor(missing.map((each) => serviceFor(each)))}\n`;
}
