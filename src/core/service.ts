export const SERVICE_KINDS = ["postgres", "redis"] as const;
export type ServiceKind = (typeof SERVICE_KINDS)[number];

/** A server that darn starts beside each command: by a built-in recipe (`kind`), or by a shell line (`start`). */
export type Service = {
  kind?: ServiceKind | undefined;
  start?: string | undefined;
  port?: number | undefined;
  /** A further name of the loopback, such as the service has in a compose file. */
  host?: string | undefined;
  user?: string | undefined;
  password?: string | undefined;
  /** Commands are pointed at the first. */
  database?: string | string[] | undefined;
  /** A shell line that runs each time that the server is ready, such as the migrations. */
  prepare?: string | undefined;
  /** Variables for commands and services. */
  env?: Record<string, string> | undefined;
};

/** What `env` may set. darn's own variables steer its probes. */
export const VARIABLE_NAME = /^(?!DARN_)[A-Za-z_]\w*$/;

export const USUAL_PORTS: Record<ServiceKind, number> = { postgres: 5432, redis: 6379 };
export const SERVER_NAMES: Record<ServiceKind, string> = { postgres: "PostgreSQL", redis: "Redis" };

export function portOf({ kind, port }: Service): number {
  return port ?? (kind ? USUAL_PORTS[kind] : 0);
}

export function describeService(service: Service): string {
  return `${service.kind ? SERVER_NAMES[service.kind] : `\`${service.start}\``} on port ${portOf(service)}`;
}

/** Whether a patch could change how the service starts or behaves. */
export function runsProjectCode({ start, prepare }: Service): boolean {
  return start !== undefined || prepare !== undefined;
}
