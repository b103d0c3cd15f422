import { SERVICE_KINDS, type ServiceKind } from "../../core/service.ts";

type Signs = {
  /** The last part of a container image's name. */
  image: RegExp;
  /** The server or a client of it, in an error, in code or in an address. */
  mention: RegExp;
  /** A variable that may tell a client where it is. */
  variable: RegExp;
};

/** How to tell the servers that darn has a recipe for. */
export const SIGNS: Record<ServiceKind, Signs> = {
  postgres: {
    image: /^(postgres(ql)?|postgis|pgvector|timescaledb(-ha)?)$/,
    mention: /postg(res|is)|psycopg|asyncpg|pg8000|\bpg(x|-pool)?\b|PG(SQL|HOST)|\b5432\b/i,
    variable: /(^|_)(DB|DATABASE|SQL|POSTGRES(QL)?|PG[A-Z]*)(_|$)/i,
  },
  redis: {
    image: /^(redis(-stack(-server)?)?|valkey)$/,
    mention: /redis(?!trib|cover|play)|valkey|\b6379\b/i,
    variable: /REDIS|VALKEY/i,
  },
};

/** Servers that have no recipe, by their usual port. */
export const OTHER_SERVERS: Readonly<Record<number, string>> = {
  1433: "SQL Server",
  3306: "MySQL",
  5672: "RabbitMQ",
  9042: "Cassandra",
  9092: "Kafka",
  9200: "Elasticsearch",
  11211: "Memcached",
  27017: "MongoDB",
};

export const LOOPBACK = ["localhost", "127.0.0.1", "::1", "0.0.0.0"];

export function kindWith(sign: keyof Signs, text: string): ServiceKind | undefined {
  return SERVICE_KINDS.find((kind) => SIGNS[kind][sign].test(text));
}
