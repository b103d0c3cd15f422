import { cpSync } from "node:fs";
import { join } from "node:path";
import { openSqlite } from "../../src/store/sqlite.ts";

/** State folders as each released format wrote them, never to be edited: a fix, one cut short, and a verification. */
export const STORED = "test/run/journals";

/** Copies one into `home`, as if its runs had been made in `root` with the model at `baseUrl`. Gives its database. */
export async function layJournal(name: string, home: string, root: string, baseUrl: string) {
  cpSync(join(STORED, name), home, { recursive: true });
  const database = await openSqlite(join(home, "journal.sqlite"));
  const moves = { "/srv/shop": root, "/srv/state": home, "http://127.0.0.1:18787/v1": baseUrl };
  for (const move of Object.entries(moves))
    await database.query("UPDATE documents SET json = replace(json, ?, ?)", ...move);
  await database.query("UPDATE runs SET folder = ?", root);
  return database;
}
