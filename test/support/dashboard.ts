import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";
import { serveDashboard } from "../../src/dashboard/local.ts";
import { Home } from "../../src/run/home.ts";
import { Journal } from "../../src/store/journal.ts";
import { openSqlite } from "../../src/store/sqlite.ts";
import { cleanEnvironment } from "./environment.ts";
import { tempFolder } from "./project.ts";

export const TOKEN = "a-token-for-the-tests";
export const PATIENCE = { timeout: 120_000, interval: 100 };

type Headers = Record<string, string>;

/** The dashboard on a free port, and a second connection to its journal. */
export async function openDashboard(home = tempFolder(), variables: Record<string, string> = {}) {
  const env = { ...cleanEnvironment(), DARN_HOME: home, DARN_UI_TOKEN: TOKEN, ...variables };
  const stopping = new AbortController();
  const url = await new Promise<string>((resolve, reject) => {
    const served = serveDashboard({ host: "127.0.0.1", port: 0 }, { env, signal: stopping.signal }, resolve).catch(
      reject,
    );
    onTestFinished(() => {
      stopping.abort(new Error("The test is over."));
      return served;
    });
  });
  const { origin } = new URL(url);
  const journal = await Journal.open(await openSqlite(new Home(env).journalFile));
  onTestFinished(() => journal.database.close());

  /** With no token unless `headers` has one. Unlike `fetch`, it can name another host. */
  async function send(path: string, headers: Headers = {}, form?: Record<string, string>) {
    const sent = request(origin + path, { headers, method: form ? "POST" : "GET", agent: false });
    sent.end(form && String(new URLSearchParams(form)));
    const [response] = (await once(sent, "response")) as [IncomingMessage];
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }
  const bearer = { authorization: `Bearer ${TOKEN}` };
  const get = (path: string, headers: Headers = {}) => send(path, { ...bearer, ...headers });
  const post = (path: string, form: Record<string, string> = {}) => send(path, bearer, form);
  const shown = (path: string, pattern: RegExp) =>
    vi.waitUntil(async () => pattern.exec((await get(path)).body), PATIENCE);
  return { url, origin, journal, send, get, post, shown };
}

/** What a reader sees of a page. */
export function wordsOf(page: string) {
  return page
    .slice(page.indexOf("<main"), page.indexOf("</main>"))
    .replace(/<[^>]*>/g, " ")
    .replace(/\s+/g, " ");
}
