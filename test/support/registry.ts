import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { type Files, plainFolder } from "./project.ts";

/** A server on loopback, and the paths that it was asked for. */
export async function serverOf(answer: RequestListener) {
  const visits: string[] = [];
  const server = createServer((request, response) => {
    visits.push(request.url ?? "");
    answer(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { server, port, url: `http://127.0.0.1:${port}/`, visits };
}

async function registryOf(pagesAt: (url: string) => Files, authorization: string | undefined) {
  const served = await serverOf(({ url = "", headers }, response) => {
    const page = pages[url];
    if (authorization && headers.authorization !== authorization) response.writeHead(401).end();
    else if (page === undefined) response.writeHead(404).end();
    else response.writeHead(200, { "content-type": url.endsWith("/") ? "text/html" : "application/json" }).end(page);
  });
  const pages = pagesAt(served.url);
  return served;
}

/** Serves one npm package. `versions` gives the text of each one's `index.js`. Version N.x came out in the year 2000 + N. */
export function npmRegistry(name: string, versions: Record<string, string>, token?: string) {
  const pagesAt = (url: string): Files => {
    const releases = Object.entries(versions).map(([version, code]) => {
      const folder = plainFolder({
        "package/package.json": JSON.stringify({ name, version }),
        "package/index.js": code,
      });
      const bytes = execFileSync("tar", ["-czf", "-", "package"], { cwd: folder });
      const path = `${name}/-/${name}-${version}.tgz`;
      const integrity = `sha512-${createHash("sha512").update(bytes).digest("base64")}`;
      return { path, bytes, manifest: { name, version, dist: { tarball: url + path, integrity } } };
    });
    const manifests = Object.fromEntries(releases.map(({ manifest }) => [manifest.version, manifest]));
    return {
      [`/${name}`]: JSON.stringify({
        name,
        versions: manifests,
        time: Object.fromEntries(
          Object.keys(versions).map((each) => [each, `${2000 + Number.parseInt(each, 10)}-01-01`]),
        ),
        "dist-tags": { latest: Object.keys(versions).at(-1) },
      }),
      ...Object.fromEntries(releases.map(({ path, bytes }) => [`/${path}`, bytes])),
    };
  };
  return registryOf(pagesAt, token && `Bearer ${token}`);
}

/** Serves one wheel as PEP 503 has it. Its module is also a program of the same name, which calls `main`. */
export function pythonIndex(name: string, code: string, login?: string) {
  const [info, file] = [`${name}-1.0.dist-info`, `${name}-1.0-py3-none-any.whl`];
  const folder = plainFolder({
    [`${name}.py`]: code,
    [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: 1.0\n`,
    [`${info}/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    [`${info}/entry_points.txt`]: `[console_scripts]\n${name} = ${name}:main\n`,
    [`${info}/RECORD`]: "",
  });
  execFileSync("python3", ["-m", "zipfile", "-c", file, `${name}.py`, info], { cwd: folder });
  const pages = { [`/${name}/`]: `<a href="/${file}">${file}</a>`, [`/${file}`]: readFileSync(join(folder, file)) };
  return registryOf(() => pages, login && `Basic ${btoa(login)}`);
}
