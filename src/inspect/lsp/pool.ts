import { dirname, extname } from "node:path";
import type { LanguageServer } from "../../languages/facts/tools.ts";
import { allFacts } from "../../languages/index.ts";
import type { Copy } from "../../workspace/copy.ts";
import { findTool } from "../find-tool.ts";
import type { LanguageClient } from "./client.ts";

export const SERVERS = allFacts(({ tools }) => tools?.servers);

/** `queue` ends when the server has done all that it was given. `isLate` is set while it works on past a deadline. */
type Slot = { client: Promise<LanguageClient>; queue: Promise<unknown>; isLate: boolean; isBroken: boolean };

/** The language servers of one copy. Each starts when it is first needed, and none is ever a reason to fail. */
export class ServerPool {
  private readonly slots = new Map<LanguageServer, Slot | null>();

  constructor(
    private readonly copy: Copy,
    private readonly tell: (notice: string) => void,
    private readonly kinds: readonly LanguageServer[] = SERVERS,
  ) {}

  /** Runs `job` on the file's server, one job at a time. Null if there is none, or if it fails or takes too long. */
  async use<Value>(
    path: string,
    seconds: number,
    job: (client: LanguageClient) => Promise<Value>,
  ): Promise<Value | null> {
    for (const kind of this.kinds.filter(({ languages }) => languages[extname(path)])) {
      const slot = this.slotOf(kind, path);
      if (!slot) continue;
      const value = slot.isLate ? null : await runOn(slot, seconds, job);
      if (!slot.isBroken && !(await slot.client).hasEnded) return value;
      this.copy.workspace.signal.throwIfAborted();
      if (this.slots.get(kind) && !kind.mayDecline)
        this.tell(`${kind.program} does not work as a language server here; going on without it.`);
      this.slots.set(kind, null);
      await (await slot.client).stop();
    }
    return null;
  }

  async close(): Promise<void> {
    await Promise.all([...this.slots.values()].map(async (slot) => (await slot?.client)?.stop()));
  }

  private slotOf(kind: LanguageServer, path: string): Slot | null {
    if (!this.slots.has(kind)) {
      const program = findTool(this.copy.workspace, kind.program, dirname(path));
      this.slots.set(kind, program ? this.start(kind, program) : null);
    }
    return this.slots.get(kind) ?? null;
  }

  private start(kind: LanguageServer, program: string): Slot {
    const client = import("./client.ts").then(({ LanguageClient }) => new LanguageClient(this.copy, kind, program));
    const queue = client
      .then((started) => started.initialize())
      .catch(() => {
        slot.isBroken = true;
      });
    const slot: Slot = { client, queue, isLate: false, isBroken: false };
    return slot;
  }
}

function runOn<Value>(
  slot: Slot,
  seconds: number,
  job: (client: LanguageClient) => Promise<Value>,
): Promise<Value | null> {
  const done = slot.queue.then(async () => (slot.isBroken ? null : job(await slot.client))).catch(() => null);
  slot.queue = done;
  return new Promise((resolve) => {
    const deadline = setTimeout(() => {
      slot.isLate = true;
      resolve(null);
    }, seconds * 1000);
    done.then((value) => {
      clearTimeout(deadline);
      slot.isLate = false;
      resolve(value);
    });
  });
}
