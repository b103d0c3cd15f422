export type SqlValue = string | number | null;

/** What the journal needs of a database. Statements use `?` for parameters, and run in the order that they were made. */
export type Database = {
  query<Row>(sql: string, ...values: SqlValue[]): Promise<Row[]>;
  close(): Promise<void>;
};
