import { setTimeout as sleep } from "node:timers/promises";

/** Enough for the terminal to hand over what it holds. */
const HANDOVER_MILLISECONDS = 50;
/** A person who has been typing may be in the middle of a sentence. */
const PAUSE_MILLISECONDS = 1000;
const CTRL_C = "\x03";

/** Throws away what was typed before a question, until the keyboard is still. Ctrl-C calls `interrupt`. */
export async function discardTypedAhead(input: NodeJS.ReadStream, interrupt: () => void): Promise<void> {
  let heard = 0;
  const discard = (keys: Buffer | string): void => {
    heard++;
    if (keys.includes(CTRL_C)) interrupt();
  };
  // Only in raw mode does a terminal give up a line that has no Enter yet.
  input.setRawMode(true).on("data", discard).resume();
  for (let earlier = -1; heard > earlier && !input.destroyed; ) {
    earlier = heard;
    await sleep(heard === 0 ? HANDOVER_MILLISECONDS : PAUSE_MILLISECONDS);
    // On a busy machine a timer can be due before the input has been read.
    await new Promise(setImmediate);
  }
  input.off("data", discard).pause();
  if (!input.destroyed) input.setRawMode(false);
}
