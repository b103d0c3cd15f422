import { portOf, type Service } from "../../core/service.ts";

/** Where PostgreSQL's clients look for its socket when they are given no host, besides /tmp. */
export const SOCKET_FOLDERS = ["/run/postgresql", "/var/run/postgresql"];

/** Who owns which databases of a PostgreSQL service. */
export function accountOf({ user = "postgres", database = user }: Service): { user: string; databases: string[] } {
  return { user, databases: [database].flat() };
}

/** What leads commands to the services. Of two services of one kind, the usual variables name the first. */
export function variablesOf(services: readonly Service[]): Record<string, string> {
  return Object.assign({}, ...services.map(usualVariables).reverse(), ...services.map(({ env }) => env));
}

function usualVariables(service: Service): Record<string, string> {
  const { kind, password } = service;
  const port = String(portOf(service));
  const secret = password ? `:${encodeURIComponent(password)}` : "";
  if (kind === "redis") return { REDIS_URL: `redis://${secret && `${secret}@`}127.0.0.1:${port}` };
  if (kind !== "postgres") return {};
  const { user, databases } = accountOf(service);
  const [database = user] = databases;
  return {
    ...{ PGHOST: "127.0.0.1", PGPORT: port, PGUSER: user, PGDATABASE: database, PGSSLMODE: "disable" },
    ...(password && { PGPASSWORD: password }),
    DATABASE_URL: `postgresql://${encodeURIComponent(user)}${secret}@127.0.0.1:${port}/${encodeURIComponent(database)}`,
  };
}
