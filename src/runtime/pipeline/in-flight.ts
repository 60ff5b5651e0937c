/** Ends a call's wait for its handler, which may go on running. */
export type Interrupt = (reason: string) => void;

/** The handlers that are running. */
export class InFlight {
  draining = false;
  readonly #running = new Set<Interrupt>();
  readonly #waiting: (() => void)[] = [];

  enter(interrupt: Interrupt): void {
    this.#running.add(interrupt);
  }

  leave(interrupt: Interrupt): void {
    this.#running.delete(interrupt);
    if (this.draining && this.#running.size === 0) for (const wake of this.#waiting.splice(0)) wake();
  }

  async drain(graceMs: number): Promise<void> {
    this.draining = true;
    if (this.#running.size > 0) {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, graceMs);
        this.#waiting.push(resolve, () => clearTimeout(timer));
      });
    }
    for (const interrupt of this.#running) interrupt("was cut short because the server is shutting down");
    // Lets the last answers and audit lines go out.
    await new Promise(setImmediate);
  }
}
