import { closeSync, openSync, readSync, rmSync } from "node:fs";
import { StringDecoder } from "node:string_decoder";
import { parseEvent, type TestEvent } from "./events.ts";

const CHUNK_BYTES = 64 * 1024;
/** Room for several hundred thousand tests. What comes after it is not read, so those tests have not passed. */
const MAX_BYTES = 256 * 2 ** 20;

/** The file that probes append to. It is opened before the command starts, so nothing can be put in its place. */
export class EventStream {
  private readonly descriptor: number;
  private readonly chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  private readonly decoder = new StringDecoder();
  private position = 0;
  private partialLine = "";

  constructor(readonly file: string) {
    this.descriptor = openSync(file, "wx+");
  }

  /** The events that have come since the last call. */
  *read(): Generator<TestEvent> {
    while (this.position < MAX_BYTES) {
      const length = readSync(this.descriptor, this.chunk, 0, CHUNK_BYTES, this.position);
      if (length === 0) return;
      this.position += length;
      const lines = this.decoder.write(this.chunk.subarray(0, length)).split("\n");
      lines[0] = this.partialLine + lines[0];
      this.partialLine = lines.pop() ?? "";
      yield* lines.flatMap((line) => parseEvent(line) ?? []);
    }
  }

  close(): void {
    closeSync(this.descriptor);
    rmSync(this.file, { force: true, recursive: true });
  }
}
