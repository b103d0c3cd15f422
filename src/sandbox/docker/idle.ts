import type { Container } from "./container.ts";

type Waiting = { shape: string; container: Container; discard(): void };

/** The container that waits for each copy's next command. A copy is known by the signal that ends it. */
export class IdleContainers {
  private readonly waiting = new Map<AbortSignal, Waiting>();

  /** Null unless one waits that has this `shape`, which stands for all that it was made with. */
  take(untilReset: AbortSignal, shape: string): Container | null {
    const found = this.waiting.get(untilReset);
    if (found?.shape !== shape) {
      found?.discard();
      return null;
    }
    this.forget(untilReset, found);
    return found.container;
  }

  keep(untilReset: AbortSignal, shape: string, container: Container): void {
    const discard = (): void => {
      this.forget(untilReset, entry);
      void container.remove();
    };
    const entry = { shape, container, discard };
    this.waiting.get(untilReset)?.discard();
    this.waiting.set(untilReset, entry);
    untilReset.addEventListener("abort", discard);
    if (untilReset.aborted) discard();
  }

  private forget(untilReset: AbortSignal, { discard }: Waiting): void {
    untilReset.removeEventListener("abort", discard);
    this.waiting.delete(untilReset);
  }
}
